name: CI

on: pull_request

permissions:
  contents: read

jobs:
  engine:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # A pull request is checked out as a merge commit, whose first parent is the base.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
      - uses: Swatinem/rust-cache@v2
      - name: Test
        run: cargo test
        env:
          # A snapshot that differs then leaves a file for the summary.
          INSTA_UPDATE: new
      - name: Put snapshot differences in the summary
        if: ${{ !cancelled() }}
        # The command comes from the twindeck that Cargo.toml names, be it by path or by git URL.
        run: |
          manifest=$(cargo metadata --format-version 1 | jq -r '.packages[] | select(.name == "twindeck").manifest_path')
          cargo run --quiet --locked --manifest-path "$manifest" --target-dir target/twindeck -- \
            snapshots tests/snapshots --base HEAD^1 >> "$GITHUB_STEP_SUMMARY"
      - name: Gate the speed
        run: cargo bench --bench speed -- --base HEAD^1 --fail-if-slower 5%
