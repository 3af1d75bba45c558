-- PathOCL for Neovim 0.11 or newer. Put this file into ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { ocl = "ocl", use = "use", ecore = "xml.ecore" } })
vim.lsp.config("pathocl", {
  cmd = { "pathocl", "lsp" },
  filetypes = { "ocl", "use", "xml.ecore" },
  root_markers = { "pathocl.toml", ".project", ".git" },
})
vim.lsp.enable("pathocl")
