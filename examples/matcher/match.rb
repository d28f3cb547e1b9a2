# Matches profiles to a role: plan a search, retrieve, score, and decide whether to go on.
require "json"
require "net/http"

PROFILES = JSON.parse(File.read("profiles.json"))
MODEL = ENV.fetch("PROMPT_EVALS_MODEL")
RETRIEVE = 4
ENOUGH = 3
MIN_ITERATIONS = 1
MAX_ITERATIONS = 3

def ask(prompt, usage)
  provider, name = MODEL.split(":", 2)
  host = ENV.fetch("OLLAMA_HOST", "127.0.0.1:11434").sub(%r{\A(?!https?://)}, "http://")
  base = provider == "ollama" ? "#{host}/v1" : ENV.fetch("#{provider.upcase}_BASE_URL", "https://api.openai.com/v1")
  headers = { "content-type" => "application/json", "authorization" => "Bearer #{ENV["#{provider.upcase}_API_KEY"]}" }
  body = { model: name, messages: [{ role: "user", content: prompt }] }
  body.merge!(temperature: 0, max_tokens: 16) if provider == "ollama"
  response = Net::HTTP.post(URI("#{base}/chat/completions"), body.to_json, headers)
  response.value
  reply = JSON.parse(response.body)
  usage << { model: MODEL, input_tokens: reply["usage"]["prompt_tokens"], output_tokens: reply["usage"]["completion_tokens"] }
  reply["choices"][0]["message"]["content"].strip
end

def words(text) = text.downcase.scan(/[a-z]{2,}/) - %w[and or with in on]

def retrieve(query, seen)
  overlaps = PROFILES.except(*seen).transform_values { |profile| (words(profile) & words(query)).size }
  overlaps.select { |_, overlap| overlap.positive? }.sort_by { |id, overlap| [-overlap, id] }.first(RETRIEVE).map(&:first)
end

def match(role)
  usage, seen, matches, trail = [], [], [], {}
  (1..MAX_ITERATIONS).each do |iteration|
    query = "#{role} #{ask("List #{iteration + 1} skills for this role, and nothing else: #{role}", usage)}"
    found = retrieve(query, seen)
    seen += found
    verdicts = found.to_h { |id| [id, ask("Role: #{role}\nProfile: #{PROFILES[id]}\nAre they in the same field? Answer yes or no.", usage)] }
    kept = verdicts.select { |_, verdict| verdict.match?(/\Ayes/i) }.keys
    matches += kept
    trail[iteration] = { planner: { query: }, retriever: { found: }, scorer: { kept:, reasoning: verdicts.values.join(" ") } }
    next if iteration < MIN_ITERATIONS

    stop_reason = if matches.size >= ENOUGH then "enough"
                  elsif found.empty? then "exhausted"
                  elsif iteration == MAX_ITERATIONS then "max_iterations"
                  end
    next unless stop_reason

    funnel = { pool: PROFILES.size, retrieval: seen.size, scoring: matches.size }
    return { output: matches, ranking: matches, usage:, funnel:, stop_reason:, trail: }
  end
end

$stdout.sync = true
$stdin.each_line do |line|
  request = JSON.parse(line)
  puts match(request["vars"]["input"]).merge(id: request["id"]).to_json
rescue StandardError => e
  puts({ id: request["id"], error: e.message }.to_json)
end
