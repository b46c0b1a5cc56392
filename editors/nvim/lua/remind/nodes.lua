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

return M
