import { join } from 'node:path';
import { type Cause, causeOf } from './failures.js';
import type { Job } from './name-outputs.js';
import { printable, type Progress } from './progress.js';

const INTERRUPTED_STATUS = 130;

interface FileReport {
  input: string;
  status: 'signed' | 'already-signed' | 'failed';
  output?: string;
  signatureId?: string;
  /** An earlier signature of this file, whose result the service no longer had. */
  erasedSignatureId?: string;
  error?: Cause;
}

/** The outcome of each file. Failures are also printed as they happen. */
export class Report {
  private readonly files: FileReport[] = [];
  private readonly erased = new Map<string, string>();
  private stop: Cause | null = null;

  constructor(
    private readonly total: number,
    private readonly ignored: number,
    private readonly out: string,
    private readonly progress: Progress,
  ) {
    progress.show(0, total);
  }

  signed({ path, output }: Job, signatureId: string): void {
    const ids = { signatureId, erasedSignatureId: this.erased.get(output) };
    this.add({ input: path, status: 'signed', output: join(this.out, output), ...ids });
  }

  signingAgain({ path, output }: Job, erasedId: string): void {
    this.erased.set(output, erasedId);
    this.progress.note(
      `${path}: The service has erased ${erasedId}, so another signature takes its place.`,
    );
  }

  alreadySigned({ path, output }: Job, signatureId: string): void {
    const status = 'already-signed';
    this.add({ input: path, status, output: join(this.out, output), signatureId });
  }

  failed({ path }: Pick<Job, 'path'>, error: Error, signatureId?: string): void {
    const cause = causeOf(error);
    const reason = typeof cause.reason === 'string' ? ` (${cause.reason})` : '';
    this.progress.note(`${path}: ${cause.message}${reason}`);
    this.add({ input: path, status: 'failed', signatureId, error: cause });
  }

  retrying(expired: number): void {
    this.progress.note(`Retrying ${expired} that expired in the queue.`);
  }

  stopped(why: Error | 'interrupted'): void {
    this.stop = why === 'interrupted' ? { message: 'Interrupted.', reason: why } : causeOf(why);
  }

  toJSON(): object {
    return { ...this.counts(), stopped: this.stop, files: this.files };
  }

  summary(): string {
    const { signed, alreadySigned, failed, remaining, ignored } = this.counts();
    const parts = [
      `${signed} signed`,
      alreadySigned && `${alreadySigned} already signed`,
      `${failed} failed`,
      remaining && `${remaining} remaining`,
      ignored && `${ignored} left out`,
    ];
    const line = `${parts.filter(Boolean).join(', ')}.`;
    if (!this.stop) return line;
    return `${printable(this.stop.message)}\n${line} A rerun signs nothing twice.`;
  }

  exitStatus(): number {
    if (this.stop?.reason === 'interrupted') return INTERRUPTED_STATUS;
    return this.stop || this.counts().failed > 0 ? 1 : 0;
  }

  private counts(): Record<
    'signed' | 'alreadySigned' | 'failed' | 'remaining' | 'ignored',
    number
  > {
    const count = (status: FileReport['status']): number =>
      this.files.filter((file) => file.status === status).length;
    return {
      signed: count('signed'),
      alreadySigned: count('already-signed'),
      failed: count('failed'),
      remaining: this.total - this.files.length,
      ignored: this.ignored,
    };
  }

  private add(file: FileReport): void {
    this.progress.show(this.files.push(file), this.total);
  }
}
