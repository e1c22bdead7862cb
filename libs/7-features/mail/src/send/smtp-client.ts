import { createSecureContext } from 'node:tls';
import type { NodemailerError, SendMailOptions, Transporter } from 'nodemailer';
import type { SmtpServer } from '#config';
import { SmtpFault } from './smtp-faults.js';

const CONNECT_MS = 10_000;
const GREETING_MS = 30_000;
/** Long, because a mail that is given up after its last byte may arrive twice. */
const SILENCE_MS = 120_000;
/** Just under the first retry's wait. */
const LOGIN_PAUSE_MS = 3000;

/** Each mail has its own connection, so that one which hangs holds up no other. */
export class SmtpClient {
  private readonly transport: Promise<Transporter>;
  private refusedLogin: { fault: SmtpFault; until: number } | undefined;

  constructor({ host, port, tls, login, ca }: SmtpServer) {
    const options = {
      host,
      port,
      auth: login,
      secure: tls === 'implicit',
      requireTLS: tls === 'required',
      ignoreTLS: tls === 'never',
      tls: { secureContext: createSecureContext({ ca }) },
      connectionTimeout: CONNECT_MS,
      greetingTimeout: GREETING_MS,
      socketTimeout: SILENCE_MS,
      disableFileAccess: true,
      disableUrlAccess: true,
    };
    // Loaded only where mail is set up.
    this.transport = import('nodemailer').then(({ createTransport }) => createTransport(options));
  }

  /** Returns the fault, if there is one. */
  async send(message: SendMailOptions): Promise<SmtpFault | undefined> {
    // A backlog must not try a wrong password thousands of times, which would lock the account.
    if (this.refusedLogin && Date.now() < this.refusedLogin.until) return this.refusedLogin.fault;
    const fault = await faultOf((await this.transport).sendMail(message));
    if (fault?.kind === 'login') this.refusedLogin = { fault, until: Date.now() + LOGIN_PAUSE_MS };
    return fault;
  }

  /** Connects and logs in, and sends nothing. */
  async check(): Promise<SmtpFault | undefined> {
    return faultOf((await this.transport).verify());
  }
}

function faultOf(call: Promise<unknown>): Promise<SmtpFault | undefined> {
  return call.then(
    () => undefined,
    (error: NodemailerError) => SmtpFault.of(error),
  );
}
