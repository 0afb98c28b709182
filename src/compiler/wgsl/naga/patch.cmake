# Corrects the bugs in naga that no later pass can repair, as naga has by then failed, or dropped what
# the repair needs. cargo builds the corrected copy in place of the release that Cargo.lock pins.
#
#   cmake -DCARGO=... -DCOPY=FOLDER -P patch.cmake
cmake_minimum_required(VERSION 3.25)
file(LOCK ${COPY}.lock)
if(EXISTS ${COPY})
  return()
endif()

execute_process(
  COMMAND ${CARGO} metadata --quiet --locked --format-version 1
          --manifest-path ${CMAKE_CURRENT_LIST_DIR}/Cargo.toml
  OUTPUT_VARIABLE metadata COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "\"manifest_path\":\"([^\"]*/naga-[0-9.]+)/Cargo.toml\"" found "${metadata}")
if(NOT found)
  message(FATAL_ERROR "cargo did not say where naga's sources are")
endif()
set(draft ${COPY}.partial)
file(REMOVE_RECURSE ${draft})
file(COPY ${CMAKE_MATCH_1}/ DESTINATION ${draft} NO_SOURCE_PERMISSIONS)

# replace(FILE OLD NEW). In NEW, @@ stands for OLD.
function(replace file old new)
  file(READ ${draft}/src/${file} text)
  string(FIND "${text}" "${old}" at)
  if(at EQUAL -1)
    message(FATAL_ERROR "naga's ${file} no longer has: ${old}")
  endif()
  string(REPLACE "@@" "${old}" new "${new}")
  string(LENGTH "${old}" length)
  math(EXPR end "${at} + ${length}")
  string(SUBSTRING "${text}" 0 ${at} before)
  string(SUBSTRING "${text}" ${end} -1 after)
  file(WRITE ${draft}/src/${file} "${before}${new}${after}")
endfunction()

# cargo shows the warnings of a local copy.
replace(lib.rs "#![no_std]" "@@\n#![allow(warnings)]")

# A member's @align did not count towards its struct's alignment, so outer members were misplaced.
replace(proc/layouter.rs "impl Layouter {" [[@@
    pub(crate) fn set_alignment(&mut self, ty: Handle<crate::Type>, alignment: Alignment) {
        self.layouts[ty].alignment = alignment;
    }
]])
replace(front/wgsl/lower/mod.rs "for (i, c) in doc_comments.drain(..)" [[
        if ctx.layouter.update(ctx.module.to_ctx()).is_ok() {
            ctx.layouter.set_alignment(handle, struct_alignment);
        }
        @@]])

# Folding took the wrong components of a vector that is made of vectors, as in vec4(vec3f(), 1).y
# and in select. A constant vector now holds only scalars.
replace(proc/constant_evaluator.rs "    fn try_eval_and_append_impl(" [[
    fn scalars_of(
        &mut self,
        parts: &[Handle<Expression>],
        span: Span,
    ) -> Result<Vec<Handle<Expression>>, ConstantEvaluatorError> {
        let mut scalars = Vec::new();
        for &part in parts {
            let part = self.check_and_get(part)?;
            let part = self.eval_zero_value_and_splat(part, span)?;
            match self.expressions[part].clone() {
                Expression::Compose { components, .. } => {
                    scalars.extend(self.scalars_of(&components, span)?);
                }
                _ => scalars.push(part),
            }
        }
        Ok(scalars)
    }

@@]])
replace(proc/constant_evaluator.rs "Expression::Override(_) => Err(ConstantEvaluatorError::Override)," [[@@
            Expression::Compose { ty, ref components }
                if matches!(self.types[ty].inner, TypeInner::Vector { .. }) =>
            {
                let components = self.scalars_of(components, span)?;
                self.register_evaluated_expr(Expression::Compose { ty, components }, span)
            }]])

# The built-in functions that it cannot evaluate go to src/fold.rs.
replace(lib.rs "#![forbid(unsafe_code)]" "")
replace(proc/constant_evaluator.rs "impl<'a> ConstantEvaluator<'a> {" [[
type Columns = Vec<Vec<Literal>>;
extern "Rust" {
    fn halyard_fold_math(_: crate::MathFunction, _: &[Columns]) -> Result<Columns, &'static str>;
    fn halyard_fold_bitcast(_: &[Literal], _: crate::Scalar) -> Result<Vec<Literal>, &'static str>;
}
type Evaluated<T = Handle<Expression>> = Result<T, ConstantEvaluatorError>;

@@
    fn columns_of(&mut self, value: Handle<Expression>, span: Span) -> Evaluated<Columns> {
        let scalars = self.scalars_of(&[value], span)?;
        let literals = scalars.iter().map(|&it| match self.expressions[it] {
            Expression::Literal(literal) => Ok(literal),
            _ => Err(ConstantEvaluatorError::InvalidMathArg),
        });
        let literals = literals.collect::<Evaluated<Vec<_>>>()?;
        let height = match *self.resolve_type(value)?.inner_with(self.types) {
            TypeInner::Matrix { rows, .. } => rows as usize,
            _ => literals.len(),
        };
        Ok(literals.chunks(height).map(<[_]>::to_vec).collect())
    }

    fn size_of(count: usize) -> Option<crate::VectorSize> {
        use crate::VectorSize::{Bi, Quad, Tri};
        [Bi, Tri, Quad].into_iter().find(|&it| it as usize == count)
    }

    fn column_from(&mut self, literals: &[Literal], span: Span) -> Evaluated {
        let each = literals.iter().map(|&it| self.register_evaluated_expr(Expression::Literal(it), span));
        let components = each.collect::<Evaluated<Vec<_>>>()?;
        let Some(size) = Self::size_of(literals.len()) else { return Ok(components[0]) };
        let inner = TypeInner::Vector { size, scalar: literals[0].scalar() };
        let ty = self.types.insert(Type { name: None, inner }, span);
        self.register_evaluated_expr(Expression::Compose { ty, components }, span)
    }

    fn fold_bitcast(&mut self, value: Handle<Expression>, ty: Handle<Type>, span: Span) -> Evaluated {
        let value = self.check_and_get(value)?;
        let to = self.types[ty].inner.scalar().ok_or(ConstantEvaluatorError::InvalidCastArg {
            from: "a value".into(), to: "this type".into() })?;
        let literals = unsafe { halyard_fold_bitcast(&self.columns_of(value, span)?[0], to) }
            .map_err(|why| ConstantEvaluatorError::NotImplemented(format!("bitcast with {why}")))?;
        self.column_from(&literals, span)
    }

    fn fold_math(
        &mut self,
        fun: crate::MathFunction,
        given: [Option<Handle<Expression>>; 3],
        span: Span,
    ) -> Evaluated {
        let each = given.into_iter().flatten().map(|it| self.columns_of(it, span));
        let arguments = each.collect::<Evaluated<Vec<_>>>()?;
        let result = unsafe { halyard_fold_math(fun, &arguments) }
            .map_err(|why| ConstantEvaluatorError::NotImplemented(format!("{fun:?} with {why}")))?;
        let each = result.iter().map(|it| self.column_from(it, span));
        let components = each.collect::<Evaluated<Vec<_>>>()?;
        let Some(columns) = Self::size_of(result.len()) else { return Ok(components[0]) };
        let (size, scalar) = (Self::size_of(result[0].len()), result[0][0].scalar());
        let name = match (fun, size) {
            (crate::MathFunction::Transpose, Some(rows)) => {
                let inner = TypeInner::Matrix { columns, rows, scalar };
                let ty = self.types.insert(Type { name: None, inner }, span);
                return self.register_evaluated_expr(Expression::Compose { ty, components }, span);
            }
            (crate::MathFunction::Modf, _) => crate::PredeclaredType::ModfResult { size, scalar },
            _ => crate::PredeclaredType::FrexpResult { size, scalar },
        }
        .struct_name();
        let found = self.types.iter().find(|(_, it)| it.name.as_ref() == Some(&name));
        let ty = found.ok_or(ConstantEvaluatorError::InvalidMathArg)?.0;
        self.register_evaluated_expr(Expression::Compose { ty, components }, span)
    }
]])
replace(proc/constant_evaluator.rs [[Expression::Bitcast { .. } => Err(ConstantEvaluatorError::NotImplemented(
                "bitcast built-in function".into(),
            )),]] "Expression::Bitcast { expr, ty } => self.fold_bitcast(expr, ty, span),")
replace(proc/constant_evaluator.rs [[Err(ConstantEvaluatorError::NotImplemented(
                format!("{fun:?} built-in function"),
            )),]] "self.fold_math(fun, [Some(arg), arg1, arg2], span),")

# Those and a few others took no abstract numbers. For frexp and modf that needs abstract structs.
replace(proc/overloads/scalar_set.rs "UNIMPLEMENTED: Self = Self::CONCRETE_FLOAT"
  "UNIMPLEMENTED: Self = Self::FLOAT")
replace(proc/overloads/mathfunction.rs "float_scalars_unimplemented_abstract().flat_map"
  "float_scalars().flat_map")
replace(proc/overloads/mathfunction.rs "pairs(vector_sizes(), float_scalars_unimplemented_abstract())"
  "pairs(vector_sizes(), float_scalars())")
replace(common/predeclared.rs "let bits = 8 * scalar.width;"
  [[let bits = if scalar.is_abstract() { "abstract".into() } else { format!("{}", 8 * scalar.width) };]])
replace(proc/type_methods.rs "crate::TypeInner::Array { base, .. } => types[base].inner.is_abstract(types),"
  "@@ crate::TypeInner::Struct { ref members, .. } if members.len() == 2 =>
     types[members[0].ty].inner.is_abstract(types),")
replace(front/wgsl/lower/mod.rs "crate::compact::compact(&mut module, KeepUnused::Yes);" [[
        let types = &module.types;
        module.special_types.predeclared_types.retain(|_, it| !types[*it].inner.is_abstract(types));
        @@]])
replace(compact/mod.rs "ty.name.is_some()" "@@ && !ty.inner.is_abstract(&module.types)")
replace(front/wgsl/lower/conversion.rs [[
    pub fn concretize(
        &mut self,
        expr: Handle<crate::Expression>,
    ) -> Result<'source, Handle<crate::Expression>> {]] [[
    pub fn convert_struct(
        &mut self,
        base: Handle<crate::Expression>,
        scalar: crate::Scalar,
    ) -> Result<'source, Handle<crate::Expression>> {
        use crate::PredeclaredType::{FrexpResult, ModfResult};
        let Some(ty) = super::resolve!(self, base).handle() else { return Ok(base) };
        let mut predeclared = self.module.special_types.predeclared_types.iter();
        let (kind, second) = match predeclared.find(|it| *it.1 == ty).map(|it| it.0.clone()) {
            _ if !self.module.types[ty].inner.is_abstract(&self.module.types) => return Ok(base),
            Some(ModfResult { size, .. }) => (ModfResult { size, scalar }, scalar),
            Some(FrexpResult { size, .. }) => (FrexpResult { size, scalar }, crate::Scalar::I32),
            _ => return Ok(base),
        };
        let span = self.get_expression_span(base);
        let mut components = alloc::vec![];
        for (index, to) in [(0, scalar), (1, second)] {
            let member = self.append_expression(crate::Expression::AccessIndex { base, index }, span)?;
            components.push(self.convert_leaf_scalar(member, span, to)?);
        }
        let ty = self.module.generate_predeclared_type(kind);
        let converted = self.append_expression(crate::Expression::Compose { ty, components }, span)?;
        self.grow_types(converted)?;
        Ok(converted)
    }

@@
        let expr = self.convert_struct(expr, crate::Scalar::F32)?;]])
replace(front/wgsl/lower/conversion.rs "let expr_span = self.get_expression_span(expr);" [[
        let types = &self.module.types;
        let goal_scalar = match *goal_ty.inner_with(types) {
            crate::TypeInner::Struct { ref members, .. } => types[members[0].ty].inner.scalar(),
            _ => None,
        };
        let expr = goal_scalar.map_or(Ok(expr), |it| self.convert_struct(expr, it))?;
        @@]])
replace(front/wgsl/lower/mod.rs "let value = match op_assign {" [[
                if let ir::TypeInner::Pointer { base, .. } = *resolve_inner!(ectx, target_handle) {
                    if let ir::TypeInner::Struct { .. } = ectx.module.types[base].inner {
                        let goal = proc::TypeResolution::Handle(base);
                        value = ectx.try_automatic_conversions(value, &goal, target_span)?;
                    }
                }
                @@]])
replace(front/wgsl/lower/construction.rs [[(components, Constructor::PartialArray) => {
                let mut components = components.into_components_vec();]] [[@@
                for it in &mut components {
                    *it = ctx.convert_struct(*it, crate::Scalar::F32)?;
                }]])

# The exponent from frexp had the width of the fraction, and the members of both results could
# be misaligned.
replace(front/type_gen.rs "crate::PredeclaredType::FrexpResult { size, scalar } => {" [[@@
    let exponent = if scalar.is_abstract() { crate::Scalar::ABSTRACT_INT } else { crate::Scalar::I32 };]])
foreach(indent IN ITEMS 28 36)
  string(REPEAT " " ${indent} blanks)
  replace(front/type_gen.rs "kind: crate::ScalarKind::Sint,\n${blanks}width: scalar.width," "..exponent")
endforeach()
replace(front/type_gen.rs "(vec_float_ty, vec_int_ty, size as u32 * scalar.width as u32)"
  "(vec_float_ty, vec_int_ty, (size as u32).next_power_of_two() * scalar.width.max(4) as u32)")
replace(front/type_gen.rs "(float_ty, int_ty, scalar.width as u32)"
  "(float_ty, int_ty, scalar.width.max(4) as u32)")
replace(front/type_gen.rs "(vec_ty, size as u32 * scalar.width as u32)"
  "(vec_ty, (size as u32).next_power_of_two() * scalar.width as u32)")

# A subgroup function's index could not be signed, or a number without a suffix.
replace(front/wgsl/lower/mod.rs [[let index = self.expression(args.next()?, ctx)?;
            match mode {]] [[let mut index = self.expression(args.next()?, ctx)?;
            if *resolve_inner!(ctx, index) == ir::TypeInner::Scalar(ir::Scalar::I32) {
                let unsigned = ir::Expression::As { expr: index, target: ir::Scalar::U32 };
                index = ctx.append_expression(unsigned, span)?;
            }
            match mode {]])

# It lacked subgroupElect. The first active invocation is the one with none before it.
replace(front/wgsl/lower/mod.rs [["subgroupBallot" => {]] [["subgroupElect" => {
                    let span = function_span;
                    ctx.prepare_args(arguments, 0, span).finish()?;
                    let mut literal = |it| ctx.append_expression(ir::Expression::Literal(it), span);
                    let (right, argument) = (literal(ir::Literal::U32(0))?, literal(ir::Literal::U32(1))?);
                    let ty = ctx.register_type(argument)?;
                    let left = ctx.interrupt_emitter(ir::Expression::SubgroupOperationResult { ty }, span)?;
                    let count = ir::Statement::SubgroupCollectiveOperation {
                        op: ir::SubgroupOperation::Add,
                        collective_op: ir::CollectiveOperation::ExclusiveScan,
                        argument,
                        result: left,
                    };
                    ctx.runtime_expression_ctx(span)?.block.push(count, span);
                    (ir::Expression::Binary { op: ir::BinaryOperator::Equal, left, right }, MustUse::Yes)
                }
                @@]])

# A `let` is not folded, and the same vectors then became constants with too few components.
replace(back/spv/block.rs "impl BlockContext<'_> {" [[@@
    fn can_be_constant(&self, expression: Handle<crate::Expression>) -> bool {
        use crate::Expression::{Compose, Constant, ZeroValue};
        let all = &self.ir_function.expressions;
        let is_vector = |it: Handle<crate::Expression>| {
            let ty = self.fun_info[it].ty.inner_with(&self.ir_module.types);
            matches!(*ty, crate::TypeInner::Vector { .. })
        };
        let Compose { ref components, .. } = all[expression] else { return true };
        components.iter().all(|&part| match all[part] {
            Constant(_) | ZeroValue(_) => !is_vector(expression) || !is_vector(part),
            _ => self.can_be_constant(part),
        })
    }
]])
replace(back/spv/block.rs "if self.expression_constness.is_const(expr_handle)"
  "@@ && self.can_be_constant(expr_handle)")

# `let a = c` made the local constant c itself count as known only at run time.
replace(front/wgsl/lower/mod.rs [[initializer.expect("type_and_init did not return an initializer");]] [[@@
                    let is_shared = ctx.local_table.values().any(|it| {
                        matches!(*it, Declared::Const(Typed::Plain(other)) if other == initializer)
                    });
                    let initializer = if is_shared {
                        let copy = ctx.function.expressions[initializer].clone();
                        ctx.as_expression(block, &mut emitter).append_expression(copy, l.name.span)?
                    } else {
                        initializer
                    };]])

# An integer in a `let` was checked like a constant, though it may be out of bounds as an index, too
# large as a shift, or zero as a divisor. It is now kept in a variable.
replace(front/wgsl/lower/mod.rs "// The WGSL spec says that any expression that refers to a" [[
                    let kind = ctx.module.types[ty].inner.scalar_kind();
                    let initializer = if matches!(kind, Some(ir::ScalarKind::Sint | ir::ScalarKind::Uint))
                        && ctx.local_expression_kind_tracker.is_const_or_override(initializer)
                    {
                        let variable = ir::LocalVariable { name: None, ty, init: Some(initializer) };
                        let variable = ctx.function.local_variables.append(variable, l.name.span);
                        let mut ectx = ctx.as_expression(block, &mut emitter);
                        let pointer = ectx.interrupt_emitter(ir::Expression::LocalVariable(variable), l.name.span)?;
                        ectx.append_expression(ir::Expression::Load { pointer }, l.name.span)?
                    } else {
                        initializer
                    };
                    @@]])

# For src/pointers.rs, which gives it unrestricted_pointer_parameters. It has subgroup_id already.
replace(back/pipeline_constants.rs "fn process_function(" [[
#[no_mangle]
fn halyard_prepend_expressions(function: &mut Function, count: usize) {
    let mut old = function.expressions.take();
    for _ in 0..count {
        function.expressions.append(Expression::Literal(Literal::U32(0)), Span::UNDEFINED);
    }
    let mut moved = HandleVec::with_capacity(old.len());
    for (handle, mut expression, span) in old.drain() {
        adjust_expr(&moved, &mut expression);
        moved.insert(handle, function.expressions.append(expression, span));
    }
    adjust_block(&moved, &mut function.body);
    for (_, variable) in function.local_variables.iter_mut() {
        variable.init = variable.init.map(|it| moved[it]);
    }
    let named = mem::take(&mut function.named_expressions);
    function.named_expressions.extend(named.into_iter().map(|(it, name)| (moved[it], name)));
}

@@]])
replace(front/wgsl/parse/mod.rs "match LanguageExtension::from_ident(ident) {"
  [[@@ _ if matches!(ident, "unrestricted_pointer_parameters" | "subgroup_id") => Ok(()),]])

# Only Direct3D lacks the subgroup built-ins in a workgroup of more than one dimension.
replace(valid/interface.rs "ep.workgroup_size[1..].iter().any(|&s| s > 1)" "false")

# Shifting an abstract zero left by 64 or more does not overflow.
replace(proc/constant_evaluator.rs [[Literal::AbstractInt(match op {
                                BinaryOperator::ShiftLeft => {]] "@@ let b = if a == 0 { 0 } else { b };")

# A negative abstract integer became 0, not -1, when shifted right by 64 or more.
replace(proc/constant_evaluator.rs "a.checked_shr(b).unwrap_or(0)" "a >> b.min(63)")

# Setting overrides assumed that folding an expression always gives a new last one, and so refused
# most vector arithmetic on them.
replace(proc/constant_evaluator.rs "    fn try_eval_and_append_impl(" [[
    pub(crate) fn evaluate_at_end(
        &mut self,
        expr: Expression,
        span: Span,
    ) -> Result<Handle<Expression>, ConstantEvaluatorError> {
        let before = self.expressions.len();
        let result = self.try_eval_and_append(expr, span)?;
        if result.index() >= before && result.index() + 1 == self.expressions.len() {
            return Ok(result);
        }
        Ok(self.append_expr(self.expressions[result].clone(), span, ExpressionKind::Const))
    }

@@]])
replace(back/pipeline_constants.rs "try_eval_and_append(expr, span)?;\n        adjusted_local"
  "evaluate_at_end(expr, span)?;\n        adjusted_local")

# The columns that a matrix in a uniform buffer is split into could not be told from other members.
replace(back/spv/writer.rs "{name}_col{column}" "{name}#{column}")

# It had no SPIR-V for texture_external, which becomes a 2D texture of one plane.
replace(back/spv/mod.rs "External => unimplemented!()" "External => Self::from_inner(
    crate::ImageDimension::D2, false,
    crate::ImageClass::Sampled { kind: crate::ScalarKind::Float, multi: false })")
replace(back/spv/writer.rs "External => unimplemented!()" "External => true")
replace(back/spv/image.rs "External => unimplemented!()" "External => spirv::Op::ImageFetch")
replace(back/spv/image.rs "let sample_id = sample.map(|expr| self.cached[expr]);" [[@@
        let is_external = image_class == crate::ImageClass::External;
        let level_id = if is_external { Some(self.get_index_constant(0)) } else { level_id };]])

# subgroupBarrier named no memory that Vulkan knows.
replace(back/spv/writer.rs "let exec_scope_id = if flags.contains(crate::Barrier::SUB_GROUP) {" [[@@
            semantics |= spirv::MemorySemantics::WORKGROUP_MEMORY;]])

# wgpu 29 accepts these two things, and programs for it, pygfx among them, rely on that: integers
# that pass between stages without @interpolate(flat), and arrays in immediate data.
replace(front/interpolator.rs "*sampling = Some(crate::Sampling::Center);" [[@@
        } else if ty.scalar_kind().is_some() {
            *interpolation = Some(crate::Interpolation::Flat);]])
replace(valid/type.rs "Err(ImmediateError::InvalidArray)" "base_info.immediates_compatibility.clone()")

# It took only the fewest elements that WGSL allows in a constructor. llama.cpp's tables have more.
replace(front/wgsl/lower/construction.rs "usize = 2047" "usize = 32767")
replace(front/wgsl/error.rs "maximum of 2047" "maximum of 32767")
replace(front/wgsl/error.rs "maximum of 2047" "maximum of 32767")

file(RENAME ${draft} ${COPY})
