import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{a as e,c as r}from"./chunk-5MTHRFXQ.js";var p=r((s,i)=>{i.exports=e("node:child_process")});var q=r((t,o)=>{o.exports=e("node:events")});export{p as a,q as b};
