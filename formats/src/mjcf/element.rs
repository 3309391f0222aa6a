//! An element's attributes, with what it inherits from `default` classes.

use std::collections::BTreeMap;

use roxmltree::Node;
use sim_core::scene::DVec3;

use crate::error::{Result, invalid};

const MAX_CLASS_DEPTH: usize = 32;
const MAX_NUMBER: f64 = 1e12;

/// For each class, its `default` element and then that element's ancestors.
pub struct Classes<'a>(BTreeMap<&'a str, Vec<Node<'a, 'a>>>);

impl<'a> Classes<'a> {
    pub const TOP: &'static str = "main";

    pub fn of(root: Node<'a, 'a>) -> Result<Self> {
        let mut classes = BTreeMap::from([(Self::TOP, Vec::new())]);
        let is_default = |node: &Node| node.has_tag_name("default");
        for class in
            root.children().filter(is_default).flat_map(|top| top.descendants()).filter(is_default)
        {
            let chain: Vec<_> = class.ancestors().take_while(is_default).collect();
            if chain.len() > MAX_CLASS_DEPTH {
                return Err(invalid!(
                    "its default classes are nested more than {MAX_CLASS_DEPTH} deep"
                ));
            }
            let name = class.attribute("class").filter(|_| chain.len() > 1).unwrap_or(Self::TOP);
            classes.entry(name).or_default().splice(0..0, chain);
        }
        Ok(Self(classes))
    }

    pub fn element(&self, node: Node<'a, 'a>, inherited: &str) -> Result<Element<'a>> {
        let class = node.attribute("class").unwrap_or(inherited);
        let chain =
            self.0.get(class).ok_or_else(|| invalid!("its class, {class}, is not defined"))?;
        let defaults = chain
            .iter()
            .flat_map(|class| class.children())
            .filter(|it| it.tag_name() == node.tag_name());
        Ok(Element { node, defaults: defaults.take(MAX_CLASS_DEPTH).collect() })
    }
}

pub struct Element<'a> {
    node: Node<'a, 'a>,
    /// Nearest first.
    defaults: Vec<Node<'a, 'a>>,
}

pub fn describe(node: Node) -> String {
    match (node.tag_name().name(), node.attribute("name")) {
        (tag, Some(name)) => format!("{tag} {name}"),
        (tag, None) => format!(
            "a {tag} of {}",
            node.parent().and_then(|it| it.attribute("name")).unwrap_or("the world")
        ),
    }
}

impl<'a> Element<'a> {
    pub fn plain(node: Node<'a, 'a>) -> Self {
        Self { node, defaults: Vec::new() }
    }

    pub fn is(&self, tag: &str) -> bool {
        self.node.has_tag_name(tag)
    }

    pub fn name(&self) -> String {
        self.node.attribute("name").unwrap_or_default().to_owned()
    }

    fn layers(&self) -> impl DoubleEndedIterator<Item = &Node<'a, 'a>> {
        [&self.node].into_iter().chain(&self.defaults)
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.layers().find_map(|node| node.attribute(name))
    }

    pub fn numbers<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>> {
        let Some(text) = self.text(name) else { return Ok(None) };
        let mut numbers = [0.0; N];
        match fill(&mut numbers, name, text)? {
            count if count == N => Ok(Some(numbers)),
            count => Err(invalid!("`{name}` has {count} numbers, and needs {N}")),
        }
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        Ok(self.numbers(name)?.map(|[number]| number))
    }

    pub fn direction(&self, name: &str) -> Result<Option<DVec3>> {
        self.numbers(name)?.map(|numbers| unit(numbers.into(), name)).transpose()
    }

    /// A short `size` leaves the rest as inherited.
    pub fn size_m(&self, default_m: f64) -> Result<DVec3> {
        let mut size_m = [default_m; 3];
        for text in self.layers().rev().filter_map(|node| node.attribute("size")) {
            fill(&mut size_m, "size", text)?;
        }
        Ok(size_m.into())
    }
}

pub fn unit(vector: DVec3, name: &str) -> Result<DVec3> {
    vector.try_normalize().ok_or_else(|| invalid!("`{name}` gives no direction"))
}

fn fill(numbers: &mut [f64], name: &str, text: &str) -> Result<usize> {
    let (mut count, room) = (0, numbers.len());
    for word in text.split_ascii_whitespace() {
        let slot = numbers
            .get_mut(count)
            .ok_or_else(|| invalid!("`{name}` has more than {room} numbers"))?;
        let number = word.parse().ok().filter(|number: &f64| number.abs() < MAX_NUMBER);
        *slot = number
            .ok_or_else(|| invalid!("`{name}` holds {word:.20}, which is not a usable number"))?;
        count += 1;
    }
    Ok(count)
}
