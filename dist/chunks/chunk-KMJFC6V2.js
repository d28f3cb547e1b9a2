import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
function n({messages:e,params:t}){return Math.ceil(Buffer.byteLength(JSON.stringify([e,t]))/4)}function s({params:e}){let t=e.max_completion_tokens??e.max_tokens;return typeof t=="number"&&t>0?t:4096}export{n as a,s as b};
