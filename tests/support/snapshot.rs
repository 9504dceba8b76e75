//! How the tests keep their snapshots.

/// Holds a text to the snapshot `FOLDER/NAME`. It is a macro, so that the snapshot names the file of
/// the test that made it.
macro_rules! snapshot {
    ($path:expr, $text:expr $(,)?) => {{
        let (path, text) = ($path.to_string(), $text.to_string());
        let (folder, name) = path.split_once('/').unwrap();
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(format!("{}/snapshots/{folder}", env!("CARGO_MANIFEST_DIR")));
        settings.set_description(std::thread::current().name().unwrap());
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, text));
    }};
}
pub(crate) use snapshot;
