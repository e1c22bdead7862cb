import type { Resolve } from '#xml';
import { tooComplex } from './container-rejected.js';
import { isDataFile, type Role, roleOf } from './file-names.js';
import { MAX_PROOF_FILES, referencedBytesAllowed } from './limits.js';
import { readZip, type ZipEntry } from './zip/read-zip.js';
import { writeZip } from './zip/write-zip.js';

export interface NamedFile {
  name: string;
  content: Buffer;
}

/** The files of an ASiC container, in memory. */
export class Container {
  private bytesLeft: number;

  constructor(
    private readonly entries: Map<string, ZipEntry>,
    fileBytes: number,
  ) {
    this.bytesLeft = referencedBytesAllowed(fileBytes);
    if (this.names.filter(roleOf).length > MAX_PROOF_FILES) {
      throw tooComplex(`it has more than ${MAX_PROOF_FILES} signatures, timestamps and manifests`);
    }
  }

  static async open(file: Buffer): Promise<Container> {
    return new Container(await readZip(file), file.length);
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  get dataFiles(): NamedFile[] {
    return this.filesNamed(this.names.filter(isDataFile));
  }

  filesOf(role: Role): NamedFile[] {
    return this.filesNamed(this.names.filter((name) => roleOf(name) === role));
  }

  get(name: string): Buffer | undefined {
    return this.entries.get(name)?.content;
  }

  /** Adds or replaces files. */
  put(...files: NamedFile[]): this {
    for (const { name, content } of files) this.entries.set(name, { content });
    return this;
  }

  /** The first numbered name that is free, even where case does not count. */
  freeName(nameOf: (number: number) => string): string {
    const taken = new Set(this.names.map((name) => name.toLowerCase()));
    let number = 1;
    while (taken.has(nameOf(number).toLowerCase())) number++;
    return nameOf(number);
  }

  /** The file that a URI names. Some signers escape nothing, and some write a space as a plus. */
  find(uri: string): NamedFile | undefined {
    const path = uri.replace(/^\.?\//, '');
    const spellings = [unescaped(path), path, unescaped(path.replaceAll('+', ' '))];
    return this.filesNamed(spellings.filter((name) => this.entries.has(name)))[0];
  }

  /** Call it before a file is hashed for a reference. */
  spend({ content }: NamedFile): void {
    this.bytesLeft -= content.length;
    if (this.bytesLeft < 0) throw tooComplex('its signatures take too much work');
  }

  /** In ASiC-S, the reference to the one file needs no URI. */
  readonly resolve: Resolve = (_name, reference) => {
    const uri = reference.attribute('URI');
    const file = uri === undefined ? this.dataFiles[0] : this.find(uri);
    if (file) this.spend(file);
    return file?.content;
  };

  toZip(): Promise<Buffer> {
    return writeZip(this.entries);
  }

  private filesNamed(names: string[]): NamedFile[] {
    return names.map((name) => ({ name, content: this.get(name)! }));
  }
}

function unescaped(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}
