import { Column, Entity, PrimaryColumn } from 'typeorm';

/** An API process's lease on the seats whose sockets it holds. */
@Entity('room_servers')
export class RoomServer {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('timestamptz')
  expiresAt!: Date;
}
