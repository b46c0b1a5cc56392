-- What the server's code lenses say, at the end of their line. Neovim's own display is off by default, and is drawn
-- again only after an edit, so it would miss what an agent changes.
local Overlay = require("remind.overlay")

local M = {}

-- The first lens with such a command says something. The rest are only buttons.
local TELLING = {
  "remind.editor.showBacklinks",
  "remind.editor.showRevision",
  "remind.editor.openCold",
  "remind.openPersonal",
}

local function request(uri)
  return "textDocument/codeLens", { textDocument = { uri = uri } }
end

local function draw(buffer, lenses, mark)
  if vim.lsp.codelens.is_enabled and vim.lsp.codelens.is_enabled({ bufnr = buffer }) then
    return
  end
  local titles, said = {}, {}
  for _, lens in ipairs(lenses) do
    local line, command = lens.range.start.line, lens.command.command
    if vim.list_contains(TELLING, command) and not said[line .. command] then
      local state = lens.command.arguments[1].state -- That of a revision which waits for a review.
      local title = state and state .. " (:Remind review)" or lens.command.title
      said[line .. command] = true
      titles[line] = (titles[line] and titles[line] .. " · " or " ") .. title:gsub("%c", " ")
    end
  end
  for line, text in pairs(titles) do
    mark(line, { virt_text = { { text, "LspCodeLens" } }, hl_mode = "combine" })
  end
end

local labels = Overlay.new("remind.lenses", request, draw)

function M.setup()
  labels:switch(true)
end

return M
