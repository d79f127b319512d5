"""WebAssembly SIMD kernels for the browser, reached only through `pynn.linalg`.

When the site is built, `product` and `loops` write them as text and `module` gathers them. In the
tab, `kernels` calls them on NumPy's own buffers.
"""
