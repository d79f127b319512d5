"""WebAssembly SIMD kernels for the browser, reached only through `pynn.linalg`.

`product` and `loops` write them as text when the site is built, `module` gathers them, and
`kernels` calls them in the tab.
"""
