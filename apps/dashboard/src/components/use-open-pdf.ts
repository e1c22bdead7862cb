import { useEffect, useState } from 'react';
import { type OpenPdf, openPdf } from '#pdf-view';

export function useOpenPdf(file: Blob): OpenPdf | Error | undefined {
  const [opened, setOpened] = useState<OpenPdf | Error>();
  useEffect(() => {
    let isCurrent = true;
    const opening = file.arrayBuffer().then(openPdf);
    void opening.catch((error: Error) => error).then((pdf) => isCurrent && setOpened(pdf));
    return () => {
      isCurrent = false;
      opening.then((pdf) => pdf.close()).catch(() => undefined);
    };
  }, [file]);
  return opened;
}
