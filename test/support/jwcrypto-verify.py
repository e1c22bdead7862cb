"""Reads a JSON list of JWS texts. Prints, for each, what jwcrypto says of each signature."""

import json
import ssl
import sys

from jwcrypto import jwk, jws
from jwcrypto.common import JWSEHeaderParameter, base64url_decode

JADES = {"sigD": JWSEHeaderParameter("Detached data", True, True, None)}


def judge(text, protected):
    certificate = json.loads(base64url_decode(protected))["x5c"][0]
    pem = f"{ssl.PEM_HEADER}\n{certificate}\n{ssl.PEM_FOOTER}\n"
    try:
        token = jws.JWS(header_registry=JADES)
        token.deserialize(text, jwk.JWK.from_pem(pem.encode()))
        return "valid"
    except Exception as error:
        return repr(error)


def judge_all(text):
    if not text.startswith("{"):
        return [judge(text, text.split(".")[0])]
    # A signature with digests in sigD has an empty payload.
    file = {"payload": "", **json.loads(text)}
    # jwcrypto accepts a file as soon as one signature fits, so it gets them one at a time.
    return [
        judge(json.dumps({"payload": file["payload"], **entry}), entry["protected"])
        for entry in file.get("signatures", [file])
    ]


print(json.dumps([judge_all(text) for text in json.load(sys.stdin)]))
