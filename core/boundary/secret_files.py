"""The files that usually hold credentials, recognised by name."""

import re

# Left as text, so that `re` compiles them only for a search that withholds secrets.
_SECRET = r"""(?xis)(?:^|/)(?:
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
    )(?:~|\.bak|\.old|\.orig)?$"""
_TEMPLATE = r"(?i)[._-](?:example|sample|template|dist)(?:\.\w+)?$"


def is_secret_file(path: str) -> bool:
    """True for `.env` or `deploy/id_rsa`, and false for a template such as `.env.example`."""
    return bool(re.search(_SECRET, path)) and not re.search(_TEMPLATE, path)
