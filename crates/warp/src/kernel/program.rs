//! A kernel with the functions that it calls, and what its header says about how it is launched.

use std::borrow::Cow;

use laneproof_ir::{ByteOrder, Definition, Exit, Module, Op, Routine, Type};
use rustc_hash::FxHashMap;

use crate::{WarpError, WarpSize, unsupported};

pub(super) struct Callable<'m> {
    pub(super) routine: Cow<'m, Routine>,
    /// Whether a `getelementptr` in it has `nuw`, which the reader does not keep.
    pub(super) has_unsigned_addresses: bool,
}

impl Callable<'_> {
    /// The types of what it returns, if it ever does.
    pub(super) fn result_types(&self) -> Option<Vec<Type>> {
        let results = self.routine.blocks.iter().find_map(|block| match &block.exit {
            Exit::Return(values) => Some(values),
            _ => None,
        });
        Some(results?.iter().map(|&value| self.routine.body[value].ty).collect())
    }
}

pub(super) struct Program<'m> {
    pub(super) module: &'m Module,
    pub(super) definition: &'m Definition,
    pub(super) kernel: Callable<'m>,
    /// The functions of the file that it can reach.
    pub(super) callees: FxHashMap<&'m str, Callable<'m>>,
    /// Whether any of them makes a `noalias` promise.
    pub(super) has_noalias: bool,
}

impl<'m> Program<'m> {
    pub(super) fn new(module: &'m Module, definition: &'m Definition) -> Result<Self, WarpError> {
        if module.byte_order() == ByteOrder::Big {
            return unsupported("a big-endian module");
        }
        let mut pending = Vec::new();
        let kernel = read(module, definition, &mut pending).or_else(unsupported)?;
        let mut callees = FxHashMap::default();
        while let Some(callee) = pending.pop() {
            if !callees.contains_key(callee.name()) {
                let callable = read(module, callee, &mut pending)
                    .or_else(|reason| unsupported(format!("{reason}, in @{}", callee.name())))?;
                callees.insert(callee.name(), callable);
            }
        }
        let reached = callees.keys().filter_map(|name| module.definition(name));
        let has_noalias =
            reached.chain([definition]).any(|it| module.text_of(it).contains("noalias"));
        Ok(Self { module, definition, kernel, callees, has_noalias })
    }

    /// Whether the compiler may take an argument to be the same in all lanes.
    pub(super) fn has_uniform_arguments(&self) -> bool {
        let text = self.module.text_of(self.definition);
        let header = text.split_once("{\n").map_or(text, |(header, _)| header);
        let marks = ["ptx_kernel", "amdgpu_kernel", "spir_kernel", "inreg"];
        header.split_whitespace().any(|word| marks.contains(&word))
    }

    pub(super) fn is_amdgcn(&self) -> bool {
        self.module.triple().is_some_and(|triple| triple.starts_with("amdgcn"))
    }

    /// The size that the kernel's processor or features settle, and that a compiler may fold in.
    pub(super) fn required_size(&self) -> Option<WarpSize> {
        let features = self.attribute("target-features").unwrap_or_default();
        if features.contains("+wavefrontsize32") {
            return Some(WarpSize::Lanes32);
        } else if features.contains("+wavefrontsize64") {
            return Some(WarpSize::Lanes64);
        }
        // Generations 6 to 9 begin with their digit, and 10 and later with a 1.
        let generation = self.attribute("target-cpu")?.strip_prefix("gfx")?;
        Some(if generation.starts_with('1') { WarpSize::Lanes32 } else { WarpSize::Lanes64 })
    }

    /// The extent of the thread block whose first warp is run.
    pub(super) fn block(&self, size: WarpSize) -> Result<[u64; 3], WarpError> {
        let numbers = |name| {
            let list = self.attribute(name)?.split(',');
            list.map(|number| number.trim().parse().ok()).collect::<Option<Vec<u64>>>()
        };
        let lanes = size.lanes() as u64;
        let required = numbers("nvvm.reqntid").unwrap_or_else(|| vec![lanes]);
        let limits = [
            required.first().copied(),
            numbers("nvvm.maxntid").map(|it| it.into_iter().fold(1, u64::saturating_mul)),
            numbers("amdgpu-flat-work-group-size").and_then(|it| it.last().copied()),
        ];
        if limits.into_iter().flatten().any(|limit| limit < lanes) {
            return unsupported("a thread block that is narrower than the warp");
        }
        Ok([0, 1, 2].map(|axis| required.get(axis).copied().unwrap_or(1)))
    }

    fn attribute(&self, name: &str) -> Option<&'m str> {
        let (_, rest) =
            self.definition.string_attributes().split_once(&format!("\"{name}\"=\""))?;
        rest.split('"').next()
    }
}

/// Reads one definition, and adds those that it calls to `callees`.
fn read<'m>(
    module: &'m Module,
    definition: &'m Definition,
    callees: &mut Vec<&'m Definition>,
) -> Result<Callable<'m>, String> {
    let routine = definition.routine().map_err(ToString::to_string)?;
    for node in &routine.body.nodes {
        if node.ty.lane_bits() > 64 {
            return Err("an integer of over 64 bits".into());
        } else if let Op::Call(name) = &node.op {
            callees.extend(module.definition(name));
        }
    }
    let is_unsigned = |line: &str| line.contains("getelementptr") && line.contains(" nuw ");
    let has_unsigned_addresses = module.text_of(definition).lines().any(is_unsigned);
    Ok(Callable { routine, has_unsigned_addresses })
}
