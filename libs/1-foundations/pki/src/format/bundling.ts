export interface BundledFile {
  name: string;
  open: () => NodeJS.ReadableStream;
}

/** How a format makes one document of several, which is then stored and signed like any other. */
export interface Bundling {
  /** Why a document cannot have this name. The message continues the field's name. */
  faultOfName(name: string): string | undefined;
  /** The same files must give the same bytes, since a repeated reference is compared by them. */
  pack(files: BundledFile[]): AsyncIterable<Buffer>;
}
