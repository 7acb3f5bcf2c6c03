//! The graph of dependences, and how divergence spreads through it.

use std::ops::Index;

use crate::ir::{Function, Inst, Value};

/// Something that is uniform if all that it depends on is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node(u32);

impl Node {
    /// Depends on nothing. All that is known to be uniform shares it.
    pub const UNIFORM: Self = Self(0);

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The invocations that are asked to agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Subgroup,
    /// A workgroup, or a draw.
    Group,
}

/// Where a divergent value comes from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// A parameter of an entry point.
    Param(Function, Value),
    /// An input variable, a load of writable memory, or a builtin call.
    Inst(Inst),
}

/// What a node stands for.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// Its two dependences together. They never change.
    Join,
    /// The start of a function or of an iteration, which gains dependences later.
    Start,
    /// What a function is given: the Nth of its parameters and their contents.
    Given(u32),
    /// It differs within this scope, and so within any larger one.
    Source(Source, Scope),
    /// The choice of an `if`, a `switch` or a `break_if`.
    Branch(Inst),
    /// What a `var`, a `store` or a call leaves in a variable.
    Write(Inst),
    /// Control entering a call.
    Call(Inst),
    /// An argument entering a call.
    Argument(Inst),
    /// A callee's own divergence, coming out of a call.
    Returned(Inst),
}

/// A node has two dependences. More are a chain of joins.
#[derive(Clone, Copy)]
struct NodeData {
    on: [Node; 2],
    role: Role,
}

pub struct Graph {
    nodes: Vec<NodeData>,
    /// For each node, the last search that met it.
    met_by: Vec<u32>,
    searches: u32,
}

/// What one output of a function depends on.
#[derive(Clone, Default)]
pub struct Roots {
    /// The numbers of [`Role::Given`].
    pub given: Vec<u32>,
    /// The source with the smallest scope, which stands for all the others.
    pub source: Option<(Node, Scope)>,
}

impl Index<Node> for Graph {
    type Output = Role;

    fn index(&self, node: Node) -> &Role {
        &self.nodes[node.index()].role
    }
}

impl Graph {
    pub fn new() -> Self {
        let uniform = NodeData { on: [Node::UNIFORM; 2], role: Role::Join };
        Self { nodes: vec![uniform], met_by: Vec::new(), searches: 0 }
    }

    fn push(&mut self, role: Role, on: [Node; 2]) -> Node {
        self.nodes.push(NodeData { on, role });
        Node(self.nodes.len() as u32 - 1)
    }

    /// A node that depends on nothing yet.
    pub fn add(&mut self, role: Role) -> Node {
        self.push(role, [Node::UNIFORM; 2])
    }

    /// The same as `node`, but a step that a message can show.
    pub fn mark(&mut self, role: Role, node: Node) -> Node {
        if node == Node::UNIFORM { node } else { self.push(role, [node, Node::UNIFORM]) }
    }

    /// A node that depends on both.
    pub fn join(&mut self, a: Node, b: Node) -> Node {
        if self.includes(a, b) {
            a
        } else if self.includes(b, a) {
            b
        } else {
            self.push(Role::Join, [a, b])
        }
    }

    /// Whether it takes no search to see that `whole` depends on `part`.
    fn includes(&self, whole: Node, part: Node) -> bool {
        if part == Node::UNIFORM || part == whole {
            return true;
        }
        let data = &self.nodes[whole.index()];
        matches!(data.role, Role::Join) && data.on.contains(&part)
    }

    /// Gives one more dependence to a node that [`add`](Self::add) made.
    pub fn depend(&mut self, node: Node, on: Node) {
        let [first, second] = self.nodes[node.index()].on;
        self.nodes[node.index()].on = [on, self.join(first, second)];
    }

    /// Searches from an output of the newest function, which nothing calls yet.
    pub fn roots(&mut self, output: Node) -> Roots {
        self.searches += 1;
        self.met_by.resize(self.nodes.len(), 0);
        let mut roots = Roots::default();
        let mut pending = vec![output];
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut self.met_by[node.index()], self.searches) == self.searches {
                continue;
            }
            match self[node] {
                Role::Given(number) => roots.given.push(number),
                Role::Source(_, scope) if roots.source.is_none_or(|(_, old)| scope < old) => {
                    roots.source = Some((node, scope));
                }
                _ => pending.extend(self.nodes[node.index()].on),
            }
        }
        roots
    }

    /// Finds what may differ within a scope. It goes breadth first, so that chains are short.
    pub fn spread(&self, scope: Scope) -> Spread {
        // The dependents of each node, as a list through the places `2 * dependent + side`.
        let mut first_dependent = vec![None; self.nodes.len()];
        let mut next_dependent = vec![None; 2 * self.nodes.len()];
        let mut caught = vec![Caught::default(); self.nodes.len()];
        let mut queue = Vec::new();
        for (number, data) in (0..).zip(&self.nodes) {
            for (place, on) in (2 * number..).zip(data.on) {
                next_dependent[place as usize] = first_dependent[on.index()].replace(place);
            }
            if matches!(data.role, Role::Source(_, own) if own <= scope) {
                caught[number as usize].source = Node(number);
                queue.push(Node(number));
            }
        }
        let mut done = 0;
        while let Some(&node) = queue.get(done) {
            done += 1;
            let passed_on = caught[node.index()].through(node, self[node]);
            let mut next = first_dependent[node.index()];
            while let Some(place) = next {
                let dependent = Node(place / 2);
                if caught[dependent.index()].source == Node::UNIFORM {
                    caught[dependent.index()] = passed_on;
                    queue.push(dependent);
                }
                next = next_dependent[place as usize];
            }
        }
        Spread(caught)
    }
}

/// How divergence came to a node. [`Node::UNIFORM`] means none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Caught {
    pub source: Node,
    /// The last branch on the way.
    pub branch: Node,
    /// The last node on the way that a message can show.
    pub step: Node,
}

impl Caught {
    /// What a node passes on to its dependents.
    pub fn through(self, node: Node, role: Role) -> Self {
        match role {
            Role::Join | Role::Start | Role::Given(_) | Role::Source(..) => self,
            Role::Branch(_) => Self { branch: node, step: node, ..self },
            Role::Write(_) | Role::Call(_) | Role::Argument(_) | Role::Returned(_) => {
                Self { step: node, ..self }
            }
        }
    }
}

/// What may differ within one scope, and why.
#[derive(Debug)]
pub struct Spread(Vec<Caught>);

impl Spread {
    pub fn caught(&self, node: Node) -> Caught {
        self.0[node.index()]
    }

    pub fn is_divergent(&self, node: Node) -> bool {
        self.caught(node).source != Node::UNIFORM
    }
}
