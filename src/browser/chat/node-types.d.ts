// The MCP client's types name this class of Node's, in a part that no browser uses.
type Buffer = Uint8Array;
