# A changed hard suite has a diff of thousands of lines, which would bury what a test has to say.
# `twindeck snapshots` and `cargo insta review` show it.
behavior:
  output: minimal
