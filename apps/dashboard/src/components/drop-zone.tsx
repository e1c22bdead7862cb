import { FileButton, Text, UnstyledButton } from '@mantine/core';
import { IconFile, IconUpload } from '@tabler/icons-react';
import { type DragEvent, type ReactNode, useRef, useState } from 'react';
import { formatFileSize } from './file-size.js';
import classes from './drop-zone.module.css';

const MAX_BYTES = 256 * 1024 ** 2;

interface Props {
  prompt: string;
  /** The types that the picker offers. Default: any file. */
  accept?: string;
  file?: File;
  /** How many were chosen along with `file`. */
  others?: number;
  onFile?: (file: File) => void;
  /** In place of `onFile`, to take several at once. */
  onFiles?: (files: File[]) => void;
  /** The new choice was refused, so whatever is shown about the earlier one must go. */
  onRefused?: () => void;
}

/** A button that opens the file picker, and takes a dropped file too. */
export function DropZone(props: Props): ReactNode {
  const { prompt, accept, file, others, onFile, onFiles, onRefused } = props;
  const [isOver, setOver] = useState(false);
  const [fault, setFault] = useState<string>();
  const resetPicker = useRef<() => void>(null);
  const Icon = file ? IconFile : IconUpload;

  function refuse(message: string): void {
    setFault(message);
    onRefused?.();
  }

  function take(files: File[]): void {
    // Reset, so that choosing the same file again fires a change event.
    resetPicker.current?.();
    if (!files[0]) return;
    if (files.length > 1 && !onFiles) return refuse('Drop one file at a time.');
    const large = files.find(({ size }) => size > MAX_BYTES);
    if (large) return refuse(`${large.name} is larger than 256 MiB.`);
    setFault(undefined);
    onFile?.(files[0]);
    onFiles?.(files);
  }

  function drag(event: DragEvent): void {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') take([...event.dataTransfer.files]);
  }

  return (
    <div>
      <FileButton
        accept={accept}
        resetRef={resetPicker}
        multiple={onFiles !== undefined}
        onChange={(chosen) => take([chosen ?? []].flat())}
      >
        {(picker) => (
          <UnstyledButton
            {...picker}
            className={classes.zone}
            data-over={isOver}
            onDragOver={drag}
            onDragLeave={drag}
            onDrop={drag}
          >
            <Icon size={28} stroke={1.5} aria-hidden />
            <Text span fw={500}>
              {file?.name ?? prompt}
              {others ? ` and ${others} more` : ''}
            </Text>
            <Text span size="sm" c="dimmed">
              {file
                ? `${formatFileSize(file.size)}. Drop or choose another.`
                : 'or choose a file of up to 256 MiB'}
            </Text>
          </UnstyledButton>
        )}
      </FileButton>
      {fault && (
        <Text role="alert" size="sm" c="red" mt="xs">
          {fault}
        </Text>
      )}
    </div>
  );
}
