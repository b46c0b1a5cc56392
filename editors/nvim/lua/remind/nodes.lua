-- Reads the server's tree of nodes.
local M = {}

M.DEEPEST = 128

--- The nodes of a `remind.tree` result in the order of their notes, each with its `level`.
function M.flatten(roots)
  local found = {}
  local function visit(nodes, level)
    for _, node in ipairs(nodes) do
      node.level = level
      found[#found + 1] = node
      visit(node.children, level + 1)
    end
  end
  visit(roots, 0)
  return found
end

--- Of a note, or with no URI of the workspace.
function M.all(context, uri)
  return M.flatten(context:call("tree", { file = uri, depth = M.DEEPEST }).roots)
end

--- The node as it is now, or nil if it has gone. Unlike `fetch`, this does not warm it.
function M.find(context, id)
  local tree = context:try("tree", { root = id, depth = 1 })
  return tree and tree.roots[1]
end

-- Where a heading's section ends: at the first later node that is not under it.
local function section_end(context, heading)
  local inside = { [heading.id] = true }
  for _, node in ipairs(M.all(context, heading.uri)) do
    if inside[node.parent_id or ""] then
      inside[node.id] = true
    elseif node.line > heading.line then
      return node.line - 1
    end
  end
  return -1
end

--- The lines in the note that a revision of this kind stands for.
function M.original(context, node, kind)
  local first, last = node.range.start.line, node.range["end"].line + 1
  if node.type == "heading" and (kind == "summary" or kind == "forget:cascade") then
    first, last = kind == "summary" and last or first, section_end(context, node)
  end
  local buffer = vim.uri_to_bufnr(node.uri)
  vim.fn.bufload(buffer)
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, first, last, false), "\n")
  return vim.split(text, "\n", { plain = true, trimempty = true })
end

return M
