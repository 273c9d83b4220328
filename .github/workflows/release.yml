name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Ubuntu, since the program then needs no newer a C library than that has.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default stable && rustup update stable --no-self-update
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release, with installers that know its address
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          from=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          for installer in install.sh install.ps1; do
            sed "s|@RELEASE_URL@|$from|" "installers/$installer" >"dist/$installer"
          done
          cat >notes.md <<END
          Linux and macOS: \`curl -fsSL $from/install.sh | sh\`

          Windows: \`irm $from/install.ps1 | iex\`
          END
          gh release create "$GITHUB_REF_NAME" dist/* --draft --title "Beckon $GITHUB_REF_NAME" --notes-file notes.md
