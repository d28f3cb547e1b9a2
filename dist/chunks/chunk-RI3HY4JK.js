import{createRequire as $createRequire}from"node:module";const require=$createRequire(import.meta.url);
import{a as e,c as r}from"./chunk-5MTHRFXQ.js";var p=r((s,i)=>{i.exports=e("node:http")});var q=r((t,o)=>{o.exports=e("node:https")});export{p as a,q as b};
