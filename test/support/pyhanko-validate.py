"""Judges the files that job.json names, and prints the results as JSON. Fetches nothing."""

import asyncio
import base64
import gc
import json
import logging
from datetime import datetime

from asn1crypto import x509
from pyhanko.pdf_utils.crypt import AuthStatus
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import validation
from pyhanko.sign.validation.ltv import (
    DEFAULT_LTV_INTERNAL_REVO_CHECK_POLICY,
    RevocationInfoValidationType,
)
from pyhanko_certvalidator import ValidationContext
from pyhanko_certvalidator.policy_decl import CertRevTrustPolicy

logging.disable(logging.CRITICAL)
# By default, Python spends a quarter of a long run on looking for garbage.
gc.freeze()
gc.set_threshold(200_000)


def describe(error):
    return f"{type(error).__name__}: {error}"


async def validate(signature, job):
    roots = [x509.Certificate.load(base64.b64decode(root)) for root in job["roots"]]
    settings = {"trust_roots": roots, "allow_fetching": False}
    if "at" in job:
        settings["moment"] = datetime.fromisoformat(job["at"])
    if signature.sig_object_type == "/DocTimeStamp":
        context = ValidationContext(**settings)
        return await validation.async_validate_pdf_timestamp(signature, context)
    if "longTerm" in job:
        profile = RevocationInfoValidationType(job["longTerm"])
        # pyHanko would fetch the status of the newest timestamp's authority. Here the file has it.
        store = validation.DocumentSecurityStore.read_dss(signature.reader)
        policy = CertRevTrustPolicy(
            DEFAULT_LTV_INTERNAL_REVO_CHECK_POLICY, retroactive_revinfo=job["retroactive"]
        )
        settings["revinfo_policy"] = policy
        return await validation.async_validate_pdf_ltv_signature(
            signature, profile, settings, store.as_validation_context(settings)
        )
    return await validation.async_validate_pdf_signature(signature, ValidationContext(**settings))


async def judge_signature(signature, job):
    result = {"field": signature.field_name, "type": signature.sig_object_type[1:]}
    try:
        status = await validate(signature, job)
    except Exception as error:
        return {**result, "error": describe(error)}
    timestamp = getattr(status, "timestamp_validity", None)
    changes = status.modification_level
    return {
        **result,
        "intact": status.intact,
        "valid": status.valid,
        "trusted": status.trusted,
        "coverage": status.coverage.name,
        "changes": changes and changes.name,
        "suspicion": str(status.diff_result) if isinstance(status.diff_result, Exception) else None,
        "docMdpOk": getattr(status, "docmdp_ok", None),
        "certification": signature.docmdp_level and signature.docmdp_level.name,
        "timestampTrusted": timestamp and timestamp.trusted,
        "bottomLine": getattr(status, "bottom_line", status.trusted),
    }


async def judge_file(file, job):
    try:
        with open(file["name"], "rb") as stream:
            reader = PdfFileReader(stream, strict=job["strict"])
            if reader.encrypted and reader.decrypt(file["password"]).status == AuthStatus.FAILED:
                raise ValueError("The password does not open the file.")
            signatures = reader.embedded_signatures
            return {"signatures": [await judge_signature(it, job) for it in signatures]}
    except Exception as error:
        return {"signatures": [], "error": describe(error)}


async def main():
    with open("job.json", encoding="utf-8") as stream:
        job = json.load(stream)
    print(json.dumps([await judge_file(file, job) for file in job["files"]]))


asyncio.run(main())
