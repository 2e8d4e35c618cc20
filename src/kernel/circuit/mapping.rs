//! Grouping gates into instructions of two or three inputs.

use smallvec::{SmallVec, smallvec};

use super::graph::{Circuit, Node, Tap};

/// The truth table of each of three inputs.
pub(super) const INPUT_TABLES: [u8; 3] = [0xaa, 0xcc, 0xf0];

/// A node as a function of a few others: bit `a + 2b + 4c` of `table`.
#[derive(Clone, Debug, Default)]
pub(super) struct Cut {
    pub inputs: SmallVec<[Tap; 3]>,
    pub table: u8,
}

/// `table` applied to inputs that are themselves given as truth tables.
pub(super) fn compose(table: u8, inputs: &[u8]) -> u8 {
    let rows = (0..1 << inputs.len()).filter(|row| table >> row & 1 == 1);
    rows.fold(0, |all, row| {
        let literal =
            |(place, &input): (usize, &u8)| if row >> place & 1 == 1 { input } else { !input };
        all | inputs.iter().enumerate().map(literal).fold(u8::MAX, |all, input| all & input)
    })
}

/// For each gate, the cut of at most `width` inputs that costs least, where the cost of an input is
/// shared among its readers. Other nodes get an empty cut.
pub(super) fn map(circuit: &Circuit, width: usize) -> Vec<Cut> {
    let readers = circuit.readers();
    let mut costs = vec![0.0; circuit.nodes.len()];
    let mut cuts: Vec<Vec<Cut>> = vec![Vec::new(); circuit.nodes.len()];
    for (index, node) in circuit.nodes.iter().enumerate() {
        let (&Node::Gate { table, inputs }, 1..) = (node, readers[index]) else { continue };
        let [left, right] = inputs.map(|input| {
            let deeper = cuts[input.node as usize].iter().filter(|_| width > 2).map(|cut| Cut {
                inputs: cut.inputs.iter().map(|tap| tap.shifted(input.shift)).collect(),
                table: cut.table,
            });
            std::iter::once(Cut { inputs: smallvec![input], table: INPUT_TABLES[0] })
                .chain(deeper)
                .collect::<Vec<_>>()
        });
        let mut found: Vec<Cut> = left
            .iter()
            .flat_map(|a| right.iter().filter_map(move |b| merge(table, a, b, width)))
            .collect();
        let cost = |cut: &Cut| {
            cut.inputs.iter().map(|input| costs[input.node as usize]).sum::<f32>() + 1.0
        };
        found.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        found.truncate(6);
        costs[index] = cost(&found[0]) / readers[index] as f32;
        cuts[index] = found;
    }
    cuts.into_iter().map(|found| found.into_iter().next().unwrap_or_default()).collect()
}

fn merge(table: u8, a: &Cut, b: &Cut, width: usize) -> Option<Cut> {
    let mut inputs = a.inputs.clone();
    for &input in b.inputs.iter().filter(|input| !a.inputs.contains(input)) {
        (inputs.len() < width).then(|| inputs.push(input))?;
    }
    let widened = |cut: &Cut| {
        let places =
            cut.inputs.iter().filter_map(|input| inputs.iter().position(|other| other == input));
        compose(cut.table, &places.map(|place| INPUT_TABLES[place]).collect::<SmallVec<[u8; 3]>>())
    };
    let table = compose(table, &[widened(a), widened(b)]);
    Some(Cut { inputs, table })
}
