import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
function r(){let o=new AbortController;for(let n of["SIGINT","SIGTERM"])process.once(n,()=>o.abort());return o.signal}export{r as a};
