//! The subgroups of a group, opened in one pass. `Group::group` walks the whole group for each
//! name, so calling it for every member takes quadratic time.

use std::collections::BTreeMap;

use hdf5_pure::Group;

use super::found;
use crate::error::Result;

pub struct Subgroups<'a> {
    parent: &'a Group,
    listing: Result<BTreeMap<String, Group>>,
}

impl<'a> Subgroups<'a> {
    pub fn list(parent: &'a Group) -> Self {
        Self { parent, listing: found(parent.iter_groups()).map(Iterator::collect) }
    }

    /// The names of the subgroups, without soft links. It is an error if any member is damaged.
    pub fn get_names(&self) -> Result<Vec<String>> {
        Ok(self.listing.as_ref().map_err(Clone::clone)?.keys().cloned().collect())
    }

    /// Opens a subgroup. One that is not listed is looked up by `name`.
    pub fn open(&self, name: &str) -> std::result::Result<Group, hdf5_pure::Error> {
        match self.listing.as_ref().ok().and_then(|listing| listing.get(name)) {
            Some(group) => Ok(group.clone()),
            None => self.parent.group(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use hdf5_pure::{File, FormatError, Source};

    use super::Subgroups;

    const DEMOS: &[u8] = include_bytes!("../../../public/examples/bowl-on-plate.hdf5");

    struct CountingSource(Arc<AtomicUsize>);

    impl Source for CountingSource {
        fn len(&self) -> u64 {
            DEMOS.len() as u64
        }

        fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), FormatError> {
            self.0.fetch_add(1, Relaxed);
            buffer.copy_from_slice(&DEMOS[offset as usize..][..buffer.len()]);
            Ok(())
        }
    }

    #[test]
    fn opening_a_listed_subgroup_reads_nothing() {
        let read_count = Arc::<AtomicUsize>::default();
        let file = File::from_source(CountingSource(Arc::clone(&read_count))).unwrap();
        let parent = file.root().group("data").unwrap();
        let subgroups = Subgroups::list(&parent);
        let (names, reads_before) = (subgroups.get_names().unwrap(), read_count.load(Relaxed));
        assert_eq!(names, ["demo_0", "demo_1", "demo_2", "demo_3", "demo_4"]);
        assert!(names.iter().all(|name| subgroups.open(name).is_ok()));
        assert_eq!(read_count.load(Relaxed), reads_before);
    }
}
