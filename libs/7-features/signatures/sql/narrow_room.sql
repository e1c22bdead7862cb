-- How many more slots a lane may hold while it is narrowed: see make_way.
CREATE OR REPLACE FUNCTION narrow_room(p_lane lanes, p_narrow_share float8) RETURNS integer
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT narrow_share(capacity, p_narrow_share) FROM signers WHERE name = p_lane.signer)
    - (SELECT count(*) FROM slots s WHERE signer = p_lane.signer
         AND (SELECT lane_id FROM signatures WHERE id = s.signature_id) = p_lane.id);
END $$;
