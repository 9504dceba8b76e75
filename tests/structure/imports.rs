//! Which file of `src/` uses which item of which other file, read from the source text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The code of each file, without comments and unit tests, by its path under `src/`.
pub struct Sources(pub BTreeMap<String, String>);

/// An item, and the file that defines it. A whole module is the item `*`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub file: String,
    pub item: String,
}

impl Sources {
    pub fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut sources = BTreeMap::new();
        for entry in walkdir::WalkDir::new(&root) {
            let path = entry.unwrap().into_path();
            let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            if name.ends_with(".rs") && !name.contains("/tests") {
                let text = fs::read_to_string(path).unwrap().replace('\r', "");
                let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
                let lines = code.lines().filter_map(|line| line.split("//").next());
                sources.insert(name, Vec::from_iter(lines).join("\n"));
            }
        }
        Self(sources)
    }

    /// The same with more code in one file, for planting a fault.
    pub fn with(&self, file: &str, code: &str) -> Self {
        let mut sources = self.0.clone();
        *sources.get_mut(file).unwrap() += &format!("\n{code}");
        Self(sources)
    }

    /// What a file's own code uses. What it only re-exports is not counted.
    pub fn imports(&self, file: &str) -> BTreeSet<Import> {
        let statements = self.0[file].split_inclusive([';', '\n']);
        let mut code = String::new();
        let mut is_re_export = false;
        for part in statements {
            is_re_export |= part.starts_with("pub") && part.split(' ').nth(1) == Some("use");
            if !is_re_export {
                code += part;
            }
            is_re_export &= !part.ends_with(';');
        }
        let imports = paths_in(&code).into_iter().filter_map(|path| self.resolve(file, &path));
        imports.filter(|import| import.file != file).collect()
    }

    /// Follows a path from a file, through any re-exports. `None` if it leads out of the crate.
    fn resolve(&self, from: &str, path: &[String]) -> Option<Import> {
        let mut module = module_of(from);
        for (index, name) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.file_of(&child).is_some() => module = child,
                _ if index == 0 => return None,
                _ => return self.find(self.file_of(&module)?, &path[index..]),
            }
        }
        Some(Import { file: self.file_of(&module)?, item: "*".to_owned() })
    }

    /// `rest` starts with a name that `file` defines or has itself imported.
    fn find(&self, file: String, rest: &[String]) -> Option<Import> {
        let uses = self.0[&file].split(';').filter_map(|code| code.rsplit_once("use "));
        for mut path in uses.flat_map(|(_, tree)| paths_in(tree)) {
            if path.last() == rest.first() && rest[0] != "*" {
                path.extend_from_slice(&rest[1..]);
                return self.resolve(&file, &path);
            }
        }
        Some(Import { file, item: rest[0].clone() })
    }

    fn file_of(&self, module: &[String]) -> Option<String> {
        let stem = if module.is_empty() { "lib".to_owned() } else { module.join("/") };
        let files = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
        files.into_iter().find(|file| self.0.contains_key(file))
    }
}

fn module_of(file: &str) -> Vec<String> {
    let names = file.trim_end_matches(".rs").split('/');
    names.filter(|name| !["mod", "lib"].contains(name)).map(str::to_owned).collect()
}

/// Every path of two names or more, with groups such as `a::{b, c}` written out.
fn paths_in(code: &str) -> Vec<Vec<String>> {
    let code = code.replace("pub(in super::super)", "").replace("::", " § ");
    let code = code.replace(|c: char| !c.is_alphanumeric() && !"_§{}*,".contains(c), " ");
    let code = code.replace('{', " { ").replace('}', " } ").replace(',', " , ");
    let mut paths = Vec::new();
    // The path before each open brace, which is empty for a block of code.
    let mut groups: Vec<Vec<String>> = Vec::new();
    let mut path = Vec::new();
    let mut previous = "";
    for token in code.split_whitespace().chain([","]) {
        if token == "{" && previous == "§" {
            groups.push(std::mem::take(&mut path));
        } else if previous == "§" {
            path.push(token.to_owned());
        } else if token != "§" {
            paths.push(std::mem::take(&mut path));
            match token {
                "{" => groups.push(Vec::new()),
                "}" => _ = groups.pop(),
                "," => {}
                name => {
                    path = groups.last().cloned().unwrap_or_default();
                    path.push(name.to_owned());
                }
            }
        }
        previous = token;
    }
    paths.retain(|path| path.len() > 1);
    paths
}
