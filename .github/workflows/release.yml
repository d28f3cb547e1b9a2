# Publishing the release v1.2.3 moves the tag v1 to it.
name: release
on:
  release:
    types: [released]
permissions:
  contents: write
jobs:
  major-tag:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm ci
      - name: dist/ is current
        run: npm run bundle && test -z "$(git status --porcelain dist)"
      - run: npm test
      - name: Move the major tag
        env:
          TAG: ${{ github.event.release.tag_name }}
        run: |
          [[ "$TAG" =~ ^(v[0-9]+)\.[0-9]+\.[0-9]+$ ]]
          git push --force origin "HEAD:refs/tags/${BASH_REMATCH[1]}"
