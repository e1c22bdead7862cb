import { type MouseEvent, type ReactElement, type SyntheticEvent, useState } from 'react';
import { confirmCode, linkMark, post, Refusal } from '../session/api.js';
import type { Session } from '../session/session.js';
import { readStored, store } from '../session/storage.js';
import { useAction } from '../session/use-action.js';
import { takeFocus } from '../shell/focus.js';
import { Problem } from '../shell/problem.js';
import { useTexts } from '../texts/texts.js';

/** A phone may reload the page while the person looks for the code in their mail. */
const SENT_KEY = `quillgate.code-sent.${linkMark}`;

interface Props {
  session: Session;
  reload: () => Promise<void>;
}

/** No code is sent until the person asks, since mail scanners open links. */
export function CodeStep({ session: { recipient }, reload }: Props): ReactElement {
  const { emailCode: texts } = useTexts();
  const [sent, setSent] = useState(readStored('sessionStorage', SENT_KEY) ? 1 : 0);
  const [code, setCode] = useState('');
  const email = recipient.email ?? recipient.name;
  const { isBusy, problem, run } = useAction();

  function explain(error: unknown): string | undefined {
    if (!(error instanceof Refusal) || error.status >= 500) return undefined;
    if (error.details.reason === 'code-ended') return texts.ended;
    if (error.details.reason === 'code-wrong') return texts.wrong;
    if (error.status !== 429) void reload();
    return undefined;
  }

  function send(event: MouseEvent): void {
    // The second click of a double click would end the code that the first has sent.
    if (event.detail > 1) return;
    run(async () => {
      await post('code');
      store('sessionStorage', SENT_KEY, 'yes');
      setSent(sent + 1);
      setCode('');
    }, explain);
  }

  function confirm(event: SyntheticEvent): void {
    event.preventDefault();
    run(async () => {
      await confirmCode(code);
      store('sessionStorage', SENT_KEY, null);
      await reload();
    }, explain);
  }

  if (!sent) {
    return (
      <>
        <p>{texts.why(email)}</p>
        <Problem>{problem}</Problem>
        <button className="button primary" aria-disabled={isBusy} onClick={send}>
          {texts.send}
        </button>
      </>
    );
  }
  return (
    <form className="stack" onSubmit={confirm}>
      <p id="code-sent" role="status">
        {sent > 1 ? texts.sentAgain : texts.sent(email)}
      </p>
      <label className="labelled">
        {texts.label}
        <input
          ref={takeFocus}
          className="code"
          inputMode="numeric"
          autoComplete="one-time-code"
          pattern="\d{6}"
          required
          aria-describedby="code-sent"
          value={code}
          onChange={({ target }) => setCode(target.value.replace(/\D/g, '').slice(0, 6))}
        />
      </label>
      <Problem>{problem}</Problem>
      <button className="button primary" aria-disabled={isBusy}>
        {texts.confirm}
      </button>
      <button type="button" className="button quiet" onClick={send}>
        {texts.sendAgain}
      </button>
    </form>
  );
}
