/** The last bytes of a stream, in bounded memory. */
export class OutputTail {
  readonly #limit: number;
  #bytes = Buffer.alloc(0);

  constructor(limit: number) {
    this.#limit = limit;
  }

  readonly push = (chunk: Buffer): void => {
    this.#bytes = Buffer.concat([this.#bytes, chunk.subarray(-this.#limit)]).subarray(-this.#limit);
  };

  text(): string {
    return this.#bytes.toString();
  }
}
