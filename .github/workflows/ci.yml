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
    timeout-minutes: 50
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: |
            .
            fuzz
      - run: .ci/run
      - name: Put snapshot differences in the summary
        if: ${{ !cancelled() }}
        env:
          BASE: ${{ github.event.pull_request.base.sha || 'HEAD' }}
        run: .ci/snapshot-summary "$BASE" >> "$GITHUB_STEP_SUMMARY"
      - name: Compare the engines' speed with the base
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: .ci/compare-revision "$BASE" >> "$GITHUB_STEP_SUMMARY"
