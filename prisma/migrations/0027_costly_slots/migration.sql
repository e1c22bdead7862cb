-- Slots whose documents need a thread are capped in sum. A signature that already waits is found to
-- be costly when a worker first opens it.
ALTER TABLE lanes DROP narrowed_until;
ALTER TABLE slots DROP stalled, ADD costly_for text;
ALTER TABLE backlog ADD costly boolean NOT NULL DEFAULT false;
