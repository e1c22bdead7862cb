-- Has a delivery attempted at p_due_at. Its receiver is its webhook, or its callback's origin.
CREATE OR REPLACE FUNCTION schedule_delivery(p_delivery deliveries, p_due_at timestamptz) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM schedule_work('delivery', p_delivery.id, p_delivery.organization_id, p_due_at,
    coalesce(substring(p_delivery.callback_url FROM '^[^/]+//[^/]+'), p_delivery.channel));
END $$;
