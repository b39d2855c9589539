"""Numba's compiler, less the work that this package's functions do not need. A first fit waits for it.

They have no closures, comprehensions, `with` or `raise`, and count no references. Users' functions get the
whole compiler.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import binding as llvm
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder, Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global

OPTIONS: Any = {"error_model": "numpy", "forceinline": True, "no_rewrites": True}
HELPER_OPTIONS: dict[str, Any] = OPTIONS | {"no_cfunc_wrapper": True, "no_cpython_wrapper": True}

_UNNEEDED_PASSES = {
    "FindLiterallyCalls",
    "IRLegalization",
    "InlineClosureLikes",
    "InlineInlinables",
    "InlineOverloads",
    "LiteralPropagationSubPipelinePass",
    "LiteralUnroll",
    "MakeFunctionToJitFunction",
    "NoPythonSupportedFeatureValidation",
    "RewriteDynamicRaises",
    "WithLifting",
}


class _Remembering:
    """Numba's typing context, with its answers kept. It tries every ufunc loop to type each `a + b`."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._found: dict[Any, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        key = function, tuple(arguments), tuple(dict(keywords).items())
        if self._found.get(key) is None:
            self._found[key] = self._context.resolve_function_type(function, arguments, keywords)
        return self._found[key]


_TYPING = _Remembering(cpu_target.typing_context)


class _Whole(JITCodeLibrary):
    """A C function's LLVM code, which is optimised once, with all that it calls inlined."""

    _final_module: Any
    _codegen: Any

    def add_ir_module(self, module: Any) -> None:
        # Numba would keep the body out of its C wrapper, which makes two calls of each call to a kernel.
        for function in module.functions:
            for call in function.blocks[0].instructions if function.name.startswith("cfunc.") else []:
                getattr(call, "attributes", set()).discard("noinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and not function.name.startswith("cfunc."):
                function.linkage = "internal"
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        options.loop_unrolling, options.loop_vectorization = False, True
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _Unfinished(_Whole):
    """A helper's LLVM code. It is optimised and made machine code only as part of its callers."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class Plain(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        self.state.typingctx = _TYPING
        if self.state.library is None:
            self.state.library = _Whole(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
            self.state.library.enable_object_caching()
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [step for step in pipeline.passes if step[0].__name__ not in _UNNEEDED_PASSES]
        pipeline.finalize()
        return [pipeline]


def register_inlined(function: Callable) -> Any:
    """As `register_jitable`, but compiled once for every caller and kind of integer. Return its template."""

    @cache
    def signature(arguments: tuple[Any, ...]) -> Any:
        typing, target = cpu_target.typing_context, cpu_target.target_context
        flags: Any = Flags()
        cpu_target.options.parse_as_flags(flags, HELPER_OPTIONS | {"nopython": True})
        flags.no_compile = True
        library = _Unfinished(target.codegen(), function.__qualname__)
        done = compile_extra(typing, target, function, arguments, None, flags, {}, library, Plain)
        target.insert_user_function(function, done.fndesc, [library])
        return done.signature

    class Template(AbstractTemplate):
        key = function
        this: Any = None  # Numba sets it when the function is called as a method.

        def generic(self, arguments: tuple, keywords: dict) -> Any:
            plain = (types.int64 if isinstance(k, types.Integer) else types.unliteral(k) for k in arguments)
            if keywords:
                return None
            if self.this is None:
                return signature(tuple(plain))
            found = signature((self.this, *plain))
            return found.replace(args=found.args[1:], recvr=self.this)

    infer_global(function, types.Function(Template))
    return Template
