name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: |
            .
            fuzz
            proofs
      - run: .ci/run
      # A pull request is checked out as a merge commit. Its first parent is the base that was merged,
      # which the event's own `base.sha` can lag behind.
      - name: Put snapshot differences in the summary
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: .ci/snapshot-summary HEAD^1 >> "$GITHUB_STEP_SUMMARY"
      - name: Compare the engines' speed with the base
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: .ci/compare-revision HEAD^1 >> "$GITHUB_STEP_SUMMARY"

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: Swatinem/rust-cache@v2
      - run: cargo check --locked --no-default-features
      - run: cargo run --locked -- verify --cases 3000
