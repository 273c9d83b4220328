#!/bin/sh
# Installs the prebuilt beckon into ~/.local. The release workflow fills in the address.
set -eu
from=${BECKON_DOWNLOAD_URL:-@RELEASE_URL@}
prefix=${BECKON_PREFIX:-$HOME/.local}

case $(uname -s)-$(uname -m) in
    Linux-x86_64 | Linux-aarch64) name=beckon-$(uname -m)-unknown-linux-gnu ;;
    Darwin-arm64) name=beckon-aarch64-apple-darwin ;;
    Darwin-x86_64) name=beckon-x86_64-apple-darwin ;;
    *) echo "There is no prebuilt Beckon for $(uname -sm). Build it with cargo." >&2 && exit 1 ;;
esac

if [ "$(uname -s)" = Darwin ] && ! sw_vers -productVersion | awk -F. '{ exit !($1 * 100 + $2 >= 1402) }'; then
    echo "Beckon needs macOS 14.2 or later." >&2 && exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
curl -fsSL -O "$from/$name.tar.gz" -O "$from/$name.tar.gz.sha256"
sum=$(sha256sum "$name.tar.gz" 2>/dev/null || shasum -a 256 "$name.tar.gz")
[ "${sum%% *}" = "$(cat "$name.tar.gz.sha256")" ] || { echo "The download is damaged. Try again." >&2 && exit 1; }
tar -xzf "$name.tar.gz"

place() { mkdir -p "$prefix/$2" && cp -R "$name/$1" "$prefix/$2/${3:-}"; }
place man/. share/man/man1
place completions/beckon share/bash-completion/completions
place completions/_beckon share/zsh/site-functions
place completions/beckon.fish share/fish/vendor_completions.d
# In one step, since a hook may start at any moment.
place beckon bin beckon.new && mv -f "$prefix/bin/beckon.new" "$prefix/bin/beckon"

echo "Installed $prefix/bin/beckon. Try \`beckon demo\`, then \`beckon setup\`."
case :$PATH: in *":$prefix/bin:"*) ;; *) echo "Add $prefix/bin to your PATH first." ;; esac
