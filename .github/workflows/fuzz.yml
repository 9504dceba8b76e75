name: Fuzz

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        game: [ten_twenty_thirty, hit_or_miss]
        input: [standard, any, batch, position, parser]
    env:
      TARGET: ${{ matrix.game }}_${{ matrix.input }}
    steps:
      - uses: actions/checkout@v6
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: |
            .
            fuzz
      - name: Carry the corpus over from the last run
        uses: actions/cache@v5
        with:
          path: fuzz/corpus/${{ env.TARGET }}
          key: corpus-${{ env.TARGET }}-${{ github.run_id }}
          restore-keys: corpus-${{ env.TARGET }}-
      - run: cargo install --locked cargo-fuzz
      - name: Fuzz from the last corpus, and minimize it
        run: |
          cargo fuzz run --sanitizer none "$TARGET" -- -max_total_time=1800
          cargo fuzz cmin --sanitizer none "$TARGET"
      - name: Upload findings
        if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: findings-${{ env.TARGET }}
          path: fuzz/artifacts
