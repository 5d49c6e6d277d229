# shellcheck shell=sh
# Installs what a fresh machine lacks. The other scripts source this, after setting $root.

say() { printf '%s\n' "$*" >&2; }
fail() { say "error: $*"; exit 2; }
has() { command -v "$1" >/dev/null 2>&1; }

WASM=wasm32-unknown-unknown

# rustc prints this path whether or not the target is installed.
has_wasm() { has rustc && [ -d "$(rustc --print target-libdir --target $WASM 2>/dev/null)" ]; }

need_rust() {
    has cargo || PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    has_wasm && return
    conda_rust="${XDG_CACHE_HOME:-$HOME/.cache}/webmcp-inspector/rust"
    if [ ! -d "$conda_rust/lib/rustlib/$WASM" ]; then
        if has rustup; then
            say "Installing Rust's $WASM target with rustup."
            rustup target add $WASM && has_wasm && return
        fi
        has micromamba || fail "this needs Rust with the $WASM target. Install it with rustup: https://rustup.rs"
        say "Installing Rust with the $WASM target from conda-forge, in $conda_rust."
        micromamba create --yes --quiet --prefix "$conda_rust" --channel conda-forge \
            rust=1.96.0 "rust-std-$WASM=1.96.0" >&2
    fi
    # cargo takes rustc from PATH, so naming this cargo by its path would not do.
    PATH="$conda_rust/bin:$PATH"
    has_wasm || fail "the $WASM target is still missing from $conda_rust. Delete that folder and try again"
}

need_linters() {
    cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
    has rustup || fail "this needs rustfmt and clippy"
    say "Installing rustfmt and clippy with rustup."
    rustup component add rustfmt clippy
}

need_npm_packages() {
    has npm || fail "this needs Node.js 20 or later, with npm: https://nodejs.org"
    (cd "$root" && npm ls --depth=0 >/dev/null 2>&1) && return
    # npm ci would empty the folder at the link's other end.
    [ ! -L "$root/node_modules" ] || fail "node_modules is a link to a folder that lacks some packages. Remove the link, or install them there"
    say "Installing the npm packages that the tests use."
    (cd "$root" && npm ci --no-audit --no-fund >&2)
}

# Looks where src/cli/browser/locate.rs does.
find_chrome() {
    for name in google-chrome google-chrome-stable chromium chromium-browser google-chrome-beta google-chrome-unstable; do
        command -v $name && return
    done
    for folder in /Applications "$HOME/Applications"; do
        for app in "Google Chrome" Chromium "Google Chrome Beta" "Google Chrome Dev" "Google Chrome Canary"; do
            [ -x "$folder/$app.app/Contents/MacOS/$app" ] && echo "$folder/$app.app/Contents/MacOS/$app" && return
        done
    done
    return 1
}

install_chrome() {
    sudo=
    [ "$(id -u)" = 0 ] || sudo="sudo "
    if has apt-get; then
        install="${sudo}apt-get update -qq && ${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y chromium"
    elif has dnf; then
        install="${sudo}dnf install -y chromium"
    elif has pacman; then
        install="${sudo}pacman -S --noconfirm chromium"
    elif has brew; then
        install="brew install --cask google-chrome"
    else
        fail "found no Chrome or Chromium. Install one, or set CHROME_PATH"
    fi
    say "Found no Chrome or Chromium. Installing one with: $install"
    if [ -t 0 ]; then
        printf 'Go ahead? [y/N] ' >&2
        read -r answer || answer=
        case $answer in
            [yY]*) ;;
            *) fail "no browser was installed. Install one yourself, or set CHROME_PATH" ;;
        esac
    fi
    sh -c "$install" >&2 || fail "that did not work. Install Chrome or Chromium, or set CHROME_PATH"
}

need_chrome() {
    if [ -z "${CHROME_PATH:-}" ]; then
        find_chrome >/dev/null || install_chrome
        CHROME_PATH=$(find_chrome) || fail "cannot find the browser that was installed. Set CHROME_PATH"
    fi
    export CHROME_PATH
}

# An older dialect's real browser, unpacked and not installed. Where it cannot be had, its test is skipped.
want_chromium_150() {
    old="$root/target/chromium-150"
    version=150.0.7871.100-1~deb12u1
    [ -z "${CHROMIUM_150:-}" ] && [ ! -d "$old" ] && has apt-cache && apt-cache show "chromium=$version" 2>/dev/null | grep -q . || return 0
    say "Unpacking Debian's Chromium 150 in $old."
    mkdir -p "$old.part"
    (cd "$old.part" && apt-get download -qq "chromium=$version" "chromium-common=$version" && for package in *.deb; do
        dpkg -x "$package" . && rm "$package" || exit
    done) >&2 && mv "$old.part" "$old" || say "That did not work, so its test will be skipped."
}

# Builds the command line, with the extension inside, and sets $inspector. Takes debug or release, then cargo's options.
build() {
    inspector="${CARGO_TARGET_DIR:-$root/target}/$1/webmcp-inspector"
    [ -x "$inspector" ] || say "The first build takes some minutes, and is silent while it compiles the panel."
    if [ "$1" = release ]; then profile=release; else profile=dev; fi
    shift
    cargo build "$@" --locked --profile $profile --manifest-path "$root/Cargo.toml" --target-dir "${CARGO_TARGET_DIR:-$root/target}"
}
