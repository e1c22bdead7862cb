-- Until retention_effective_at, content is kept for previous_retention_days.
ALTER TABLE workspaces
  ADD COLUMN previous_retention_days integer,
  ADD COLUMN retention_effective_at timestamptz(3);
