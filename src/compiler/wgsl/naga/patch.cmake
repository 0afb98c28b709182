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
