import { RateLimits1798200000000 } from './1798200000000-rate-limits.js';
import { AccountsAndGames1798200001000 } from './1798200001000-accounts-and-games.js';
import { MembersAndPlays1798200002000 } from './1798200002000-members-and-plays.js';
import { Leaderboards1798200003000 } from './1798200003000-leaderboards.js';
import { Images1798200004000 } from './1798200004000-images.js';
import { Saves1798200005000 } from './1798200005000-saves.js';
import { ReportsAndIssues1798200006000 } from './1798200006000-reports-and-issues.js';
import { Store1798200007000 } from './1798200007000-store.js';
import { OauthAndSandboxes1798200008000 } from './1798200008000-oauth-and-sandboxes.js';
import { CatalogueAndModeration1798200009000 } from './1798200009000-catalogue-and-moderation.js';
import { Rooms1798200010000 } from './1798200010000-rooms.js';
import { Playtests1798200011000 } from './1798200011000-playtests.js';
import { OpenCheckouts1798300000000 } from './1798300000000-open-checkouts.js';
import { SaveRevisions1798300001000 } from './1798300001000-save-revisions.js';
import { Releases1798300003000 } from './1798300003000-releases.js';
import { PaymentHistory1798300004000 } from './1798300004000-payment-history.js';
import { MailAddressLookup1798300005000 } from './1798300005000-mail-address-lookup.js';
import { FormSubmissions1798300006000 } from './1798300006000-form-submissions.js';
import { PurchaseTitles1798300007000 } from './1798300007000-purchase-titles.js';
import { Blobs1798400000000 } from './1798400000000-blobs.js';
import { FilesAndUploads1798400001000 } from './1798400001000-files-and-uploads.js';
import { IndexedDbFallbacks1798400002000 } from './1798400002000-indexed-db-fallbacks.js';
import { SecretFingerprints1798500000000 } from './1798500000000-secret-fingerprints.js';
import { SaveParts1798500010000 } from './1798500010000-save-parts.js';
import { PendingDeletions1798500011000 } from './1798500011000-pending-deletions.js';
import { ReversedBoards1798500012000 } from './1798500012000-reversed-boards.js';
import { SettledImages1798500013000 } from './1798500013000-settled-images.js';
import { TiedRanks1798500014000 } from './1798500014000-tied-ranks.js';
import { PlayCounts1798500020000 } from './1798500020000-play-counts.js';
import { WrongPasswords1798500021000 } from './1798500021000-wrong-passwords.js';
import { Screenshots1798600001000 } from './1798600001000-screenshots.js';
import { Insights1798600002000 } from './1798600002000-insights.js';
import { PublicNotes1798600003000 } from './1798600003000-public-notes.js';
import { Matches1798600004000 } from './1798600004000-matches.js';
import { ForgivingSearch1798600005000 } from './1798600005000-forgiving-search.js';
import { Sharing1798700000000 } from './1798700000000-sharing.js';
import { EditorsAndRemixes1798700000500 } from './1798700000500-editors-and-remixes.js';
import { Achievements1798700001000 } from './1798700001000-achievements.js';
import { PlayersHome1798700002000 } from './1798700002000-players-home.js';
import { NamesWithoutAccents1798700002500 } from './1798700002500-names-without-accents.js';
import { UnreportedFaults1798700003000 } from './1798700003000-unreported-faults.js';

/** Oldest first. A released migration is never edited. */
export const MIGRATIONS = [
  RateLimits1798200000000,
  AccountsAndGames1798200001000,
  MembersAndPlays1798200002000,
  Leaderboards1798200003000,
  Images1798200004000,
  Saves1798200005000,
  ReportsAndIssues1798200006000,
  Store1798200007000,
  OauthAndSandboxes1798200008000,
  CatalogueAndModeration1798200009000,
  Rooms1798200010000,
  Playtests1798200011000,
  OpenCheckouts1798300000000,
  SaveRevisions1798300001000,
  Releases1798300003000,
  PaymentHistory1798300004000,
  MailAddressLookup1798300005000,
  FormSubmissions1798300006000,
  PurchaseTitles1798300007000,
  Blobs1798400000000,
  FilesAndUploads1798400001000,
  IndexedDbFallbacks1798400002000,
  SecretFingerprints1798500000000,
  SaveParts1798500010000,
  PendingDeletions1798500011000,
  ReversedBoards1798500012000,
  SettledImages1798500013000,
  TiedRanks1798500014000,
  PlayCounts1798500020000,
  WrongPasswords1798500021000,
  Screenshots1798600001000,
  Insights1798600002000,
  PublicNotes1798600003000,
  Matches1798600004000,
  ForgivingSearch1798600005000,
  Sharing1798700000000,
  EditorsAndRemixes1798700000500,
  Achievements1798700001000,
  PlayersHome1798700002000,
  NamesWithoutAccents1798700002500,
  UnreportedFaults1798700003000,
];
