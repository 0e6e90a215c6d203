"""The files that usually hold credentials, recognised by name."""

import re

_SECRET = re.compile(
    r"""(?:^|/)(?:
        \.env(?:[._-][^/]*)? | [^/]+\.env | \.envrc | \.dev\.vars | \.flaskenv
      | [._]netrc | \.npmrc | \.pypirc | \.pgpass | \.my\.cnf | \.htpasswd | \.git-credentials
      | \.vault[-_](?:token|pass\w*) | \.s3cfg | \.dockercfg | kubeconfig
      | id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*
      | [^/]+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars(?:\.json)?|tfstate(?:\.backup)?)
      | \.?(?:secrets?|credentials)(?:\.[^/.]+)?\.(?:json|ya?ml|toml|ini|txt|properties)
      | \.secrets? | \.?credentials
      | (?:client_secret|service[-_]?account)[^/]*\.json
      | \.(?:ssh|aws|gnupg|secrets)/.+ | \.kube/config | \.docker/config\.json
      | \.scorekeeper/config\.yaml | \.claude/settings\.local\.json
    )(?:~|\.bak|\.old|\.orig)?$""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_TEMPLATE = re.compile(r"[._-](?:example|sample|template|dist)(?:\.\w+)?$", re.IGNORECASE)


def is_secret_file(path: str) -> bool:
    """True for `.env` or `deploy/id_rsa`, and false for a template such as `.env.example`."""
    return bool(_SECRET.search(path)) and not _TEMPLATE.search(path)
