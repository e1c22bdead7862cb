/** Takes a value in pieces. Each call is awaited before the next: that is the back-pressure. */
export interface Sink<Piece, Value = unknown> {
  write(piece: Piece): Promise<void> | void;
  end(): Promise<Value> | Value;
}

/** What a sink makes of text that it cannot decode. The field's own check then refuses it. */
export const UNDECODABLE = Symbol('undecodable');

/** @param check Is told each piece's size and the size so far, and may throw. */
export function inMemory(check?: (more: number, size: number) => void): Sink<Buffer, Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  return {
    write(piece) {
      check?.(piece.length, (size += piece.length));
      pieces.push(piece);
    },
    end: () => Buffer.concat(pieces),
  };
}
