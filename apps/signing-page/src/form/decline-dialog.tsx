import { type ReactElement, type SyntheticEvent, useEffect, useRef, useState } from 'react';
import { post } from '../session/api.js';
import type { Session } from '../session/session.js';
import { isOutdated } from '../session/situation.js';
import { useAction } from '../session/use-action.js';
import { Problem } from '../shell/problem.js';
import { useTexts } from '../texts/texts.js';

const MAX_REASON_LENGTH = 2000;

interface Props {
  session: Session;
  isOpen: boolean;
  reload: () => Promise<void>;
  onClose: () => void;
  onDeclined: () => void;
}

export function DeclineDialog({
  session,
  isOpen,
  reload,
  onClose,
  onDeclined,
}: Props): ReactElement {
  const texts = useTexts();
  const dialog = useRef<HTMLDialogElement>(null);
  const [reason, setReason] = useState('');
  const [hasTried, setTried] = useState(false);
  const { isBusy, problem, run } = useAction();
  const isMissing = hasTried && !reason.trim();

  useEffect(() => {
    if (isOpen) dialog.current?.showModal();
    else dialog.current?.close();
  }, [isOpen]);

  function decline(event: SyntheticEvent): void {
    event.preventDefault();
    setTried(true);
    if (!reason.trim()) return;
    run(
      () => post('decline', { reason: reason.trim() }).then(onDeclined),
      (error) => void (isOutdated(error) && reload()),
    );
  }

  return (
    <dialog
      ref={dialog}
      className="card"
      aria-labelledby="decline-title"
      aria-describedby="decline-effect"
      // While it sends, closing would hide a failure.
      onCancel={(event) => isBusy && event.preventDefault()}
      onClose={onClose}
    >
      <form className="stack" noValidate onSubmit={decline}>
        <h2 id="decline-title">{texts.decline.title}</h2>
        <p id="decline-effect">{texts.decline.effect(session.branding.name)}</p>
        <label className="labelled">
          {texts.decline.reason}
          <textarea
            rows={3}
            dir="auto"
            maxLength={MAX_REASON_LENGTH}
            aria-required
            aria-invalid={isMissing}
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </label>
        <Problem>{isMissing ? texts.form.missing : problem}</Problem>
        <div className="actions">
          <button type="button" className="button" disabled={isBusy} onClick={onClose}>
            {texts.back}
          </button>
          <button className="button danger" aria-disabled={isBusy}>
            {isBusy ? texts.finish.sending : texts.decline.action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
