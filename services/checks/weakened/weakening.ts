/** One way in which a file makes verify ask less than it did. */
export interface Weakening {
  file: string;
  /** Follows the file's name in a sentence. */
  fact: string;
  /** The rest of the diff explains it. */
  ordinary?: boolean;
}
