//! The four parts that a user's programs can play in a problem.

use anyhow::Result;

/// One `T` for each role that is filled: its name, then its program, then its [`Helper`](super::Helper).
pub(crate) struct Roles<T> {
    pub generator: Option<T>,
    pub reference: Option<T>,
    pub validator: Option<T>,
    pub checker: Option<T>,
}

impl<T> Roles<T> {
    pub fn as_ref(&self) -> Roles<&T> {
        Roles {
            generator: self.generator.as_ref(),
            reference: self.reference.as_ref(),
            validator: self.validator.as_ref(),
            checker: self.checker.as_ref(),
        }
    }

    /// `change` is given the role's name, which is that of its option too.
    pub fn try_map<U>(
        self,
        mut change: impl FnMut(&'static str, T) -> Result<U>,
    ) -> Result<Roles<U>> {
        let mut one = |role, item: Option<T>| item.map(|item| change(role, item)).transpose();
        Ok(Roles {
            generator: one("generator", self.generator)?,
            reference: one("reference", self.reference)?,
            validator: one("validator", self.validator)?,
            checker: one("checker", self.checker)?,
        })
    }

    pub fn filled(&self) -> Vec<(&'static str, &T)> {
        let roles = [
            ("generator", &self.generator),
            ("reference", &self.reference),
            ("validator", &self.validator),
            ("checker", &self.checker),
        ];
        roles.into_iter().filter_map(|(role, item)| Some((role, item.as_ref()?))).collect()
    }
}
