-- How times, counts and nodes read on the screen.
local M = {}

--- One line that fits a width, since a wrapped line makes a list hard to scan.
function M.fit(text, width)
  text = text:gsub("%c+", " ")
  if vim.fn.strdisplaywidth(text) <= width then
    return text
  end
  text = vim.fn.strcharpart(text, 0, width)
  while text ~= "" and vim.fn.strdisplaywidth(text) >= width do
    text = vim.fn.strcharpart(text, 0, vim.fn.strchars(text) - 1)
  end
  return text .. "…"
end

--- Rows of cells as lines with aligned columns. Only the last column may be wider than `most`.
function M.columns(rows, most)
  local widths = {}
  for _, row in ipairs(rows) do
    for index = 1, #row - 1 do
      widths[index] = math.max(widths[index] or 0, math.min(vim.fn.strdisplaywidth(row[index]), most))
    end
  end
  return vim.tbl_map(function(row)
    local cells = {}
    for index = 1, #row - 1 do
      local cell = M.fit(row[index], most)
      cells[index] = cell .. (" "):rep(widths[index] - vim.fn.strdisplaywidth(cell))
    end
    cells[#row] = row[#row]
    return table.concat(cells, "  ")
  end, rows)
end

function M.count(number, noun)
  return ("%d %s%s"):format(number, noun, number == 1 and "" or "s")
end

function M.time(seconds)
  local is_today = os.date("%Y%m%d", seconds) == os.date("%Y%m%d")
  return os.date(is_today and "today %H:%M:%S" or "%Y-%m-%d %H:%M", seconds)
end

--- A personal entry and a message have no temperature, so their kind stands in its place.
function M.heat(node)
  if not node.temperature then
    return node.kind
  end
  return node.pinned and "pinned" or ("%.2f°"):format(node.temperature)
end

--- Before an episode that may no longer hold.
function M.standing(item)
  return ({ replaced = "(replaced) ", earlier = "(earlier) " })[item.standing] or ""
end

--- A first word such as remind-ls or plan.md is a name, and keeps its case.
function M.capitalized(text)
  return (text:gsub("^(%l)(%l*[ ,:;])", function(first, rest) return first:upper() .. rest end))
end

function M.quoted(node)
  return "“" .. M.fit(node.label, 40) .. "”"
end

--- A path that is too long loses its outer folders, and then its start.
function M.path(file, width)
  local short = file
  while vim.fn.strdisplaywidth(short) > width and file:find("/") do
    file = file:match("/(.*)")
    short = "…/" .. file
  end
  local length = vim.fn.strchars(short)
  return length > width and "…" .. vim.fn.strcharpart(file, vim.fn.strchars(file) - width + 1) or short
end

--- A message has no file.
function M.place(node)
  if not node.file then
    return M.fit(node.conversation, 32)
  end
  return M.path(("%s:%d"):format(node.file, node.line), 32)
end

return M
